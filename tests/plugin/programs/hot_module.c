/* Built twice, with a different name for the function that takes the time. */
__attribute__((noinline)) static void HOT_FUNCTION(void) {
    for (volatile int round = 0; round < 100000; ++round) {
    }
}

__attribute__((visibility("default"))) void work(void) {
    HOT_FUNCTION();
}
