#include "worker/file/mapped_file.hpp"

#include <array>
#include <cstring>

#include "worker/file/handles_windows.hpp"

namespace visor {

// It marks a file as mapped.
struct MappedRange {};

namespace {

Bytes read_at(HANDLE file, std::size_t offset, std::size_t size) {
    Bytes bytes(size);
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    DWORD count = 0;
    ReadFile(file, bytes.data(), static_cast<DWORD>(size), &count, &place);
    bytes.resize(count);
    return bytes;
}

std::array<DWORD, 3> identity_of(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION facts{};
    if (!GetFileInformationByHandle(file, &facts)) throw_last_error("cannot write it");
    return {facts.dwVolumeSerialNumber, facts.nFileIndexHigh, facts.nFileIndexLow};
}

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path) {
    if (std::error_code ignored; is_directory(path, ignored)) {
        throw std::system_error(make_error_code(std::errc::is_a_directory), "cannot read it");
    }
    OwnedHandle file = open_shared(path, GENERIC_READ);
    if (!file) throw_last_error("cannot open it");
    descriptor_ = HandleToLong(file.get());
    load();
    descriptor_ = HandleToLong(file.release());
}

void MappedFile::load() {
    const HANDLE file = LongToHandle(descriptor_);
    const DWORD type = GetFileType(file);
    if (const std::size_t size = type == FILE_TYPE_DISK ? size_of_file(file) : 0; size > 0) {
        const OwnedHandle mapping(CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr));
        const void* const start = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size) : nullptr;
        if (start == nullptr) throw_last_error("cannot read it");
        bytes_ = {static_cast<const std::uint8_t*>(start), size};
        range_ = new MappedRange;
        return;
    }
    // A device may never end, and its first bytes show that it is no capture.
    for (DWORD got = 1; got > 0 && (from_pipe_.empty() || type == FILE_TYPE_PIPE);) {
        std::array<std::uint8_t, 65536> piece{};
        if (!ReadFile(file, piece.data(), static_cast<DWORD>(piece.size()), &got, nullptr) &&
            GetLastError() != ERROR_BROKEN_PIPE) {
            throw_last_error("cannot read it");
        }
        from_pipe_.insert(from_pipe_.end(), piece.begin(), piece.begin() + got);
    }
    bytes_ = from_pipe_;
}

MappedFile::~MappedFile() {
    if (range_ != nullptr) UnmapViewOfFile(bytes_.data());
    delete range_;
    CloseHandle(LongToHandle(descriptor_));
}

// Unlocking pages that are not locked takes them out of the working set.
void MappedFile::release(ByteSpan part) const {
    if (range_ != nullptr) VirtualUnlock(const_cast<std::uint8_t*>(part.data()), part.size());
}

void MappedFile::watch(std::size_t size) {
    if (range_ == nullptr) return;
    const std::size_t count = std::min<std::size_t>(size, 4096);
    for (const std::size_t offset : {std::size_t{0}, size - count}) {
        watched_.push_back({offset, read_at(LongToHandle(descriptor_), offset, count)});
    }
}

bool MappedFile::has_changed() const {
    return std::ranges::any_of(watched_, [this](const Watched& part) {
        return read_at(LongToHandle(descriptor_), part.offset, part.bytes.size()) != part.bytes;
    });
}

std::size_t MappedFile::least_size() const {
    return size_of_file(LongToHandle(descriptor_));
}

void MappedFile::replace_from(const std::filesystem::path& path, std::size_t offset, ByteSpan ending) const {
    if (range_ == nullptr) throw std::runtime_error("it is not a regular file");
    const OwnedHandle owner = open_shared(path, GENERIC_READ | GENERIC_WRITE);
    if (!owner) throw_last_error("cannot write it");
    const HANDLE file = owner.get();
    if (lock_or_find_claim(file, true)) throw std::runtime_error("a game is still writing it");
    const std::size_t earlier_size = size_of_file(file) - offset;
    if (identity_of(file) != identity_of(LongToHandle(descriptor_)) || has_changed() || earlier_size > ending.size()) {
        throw std::runtime_error("it has been replaced since it was opened");
    }
    // The room is taken first, so that a full disk leaves the earlier ending whole.
    const auto start = static_cast<std::int64_t>(offset);
    const bool has_room =
        earlier_size == ending.size() || (seek(file, start + std::ssize(ending)) && SetEndOfFile(file));
    if (!has_room || !seek(file, start) || !write_to(file, ending)) throw_last_error("cannot write it");
}

}  // namespace visor
