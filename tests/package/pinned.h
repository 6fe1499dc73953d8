/* A condition that is false makes an array of negative size. */
#define PINNED(condition) extern char pinned_layout[(condition) ? 1 : -1]
