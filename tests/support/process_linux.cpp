#include "tests/support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>

namespace visor {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& string : strings) {
        pointers.push_back(const_cast<char*>(string.c_str()));
    }
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_with(const std::vector<std::string>& variables) {
    std::vector<std::string> all = variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view variable = *entry;
        const std::string_view name = variable.substr(0, variable.find('=') + 1);
        const auto replaces = [&](const std::string& given) { return given.starts_with(name); };
        if (!name.starts_with("VISOR_") && std::none_of(variables.begin(), variables.end(), replaces)) {
            all.emplace_back(variable);
        }
    }
    return all;
}

double nanoseconds(timeval time) {
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_usec) * 1e3;
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& variables) {
    const std::vector<std::string> environment = environment_with(variables);
    const std::vector<char*> argv = pointers_to(command);
    const std::vector<char*> envp = pointers_to(environment);
    const std::string out_path = folder_ / "out";
    const std::string err_path = folder_ / "err";
    started_ = std::chrono::steady_clock::now();
    id_ = fork();
    if (id_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (id_ > 0) return;
    // A test that is killed for its timeout must leave nothing running.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open(out_path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), STDOUT_FILENO);
    dup2(open(err_path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), STDERR_FILENO);
    execvpe(argv[0], argv.data(), envp.data());
    perror(argv[0]);
    _exit(127);
}

Process::~Process() {
    if (id_ == 0) return;
    signal(SIGKILL);
    waitpid(id_, nullptr, 0);
}

bool Process::running() const {
    siginfo_t info{};
    return id_ != 0 && waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0;
}

void Process::signal(int number) const {
    if (id_ != 0) kill(id_, number);
}

Outcome Process::wait() {
    if (id_ == 0) throw std::logic_error("the process was waited for already");
    int status = 0;
    rusage usage{};
    wait4(id_, &status, 0, &usage);
    id_ = 0;
    const std::chrono::duration<double, std::nano> wall = std::chrono::steady_clock::now() - started_;
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(),        err(),
            nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime),        wall.count(), usage.ru_maxrss};
}

void set_variable(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace visor
