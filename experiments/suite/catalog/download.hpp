#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <stdexcept>
#include <thread>

#include "experiments/suite/catalog/entries.hpp"

namespace mdcbench {

struct DownloadOptions {
    std::size_t attempts = 3;
    std::chrono::milliseconds first_pause{1000};  ///< before the second attempt; it then doubles
    std::chrono::seconds patience{30};            ///< for a connection, and for a transfer that stalls
    std::size_t most_bytes = std::size_t{256} << 20U;
    /// Called with the bytes received and those expected (0 if not known).
    std::function<void(std::size_t, std::size_t)> progress;
    /// Waits between two attempts.
    std::function<void(std::chrono::milliseconds)> pause = [](auto time) {
        std::this_thread::sleep_for(time);
    };
};

/// A download was given up while the server's Retry-After still held, so ask it for nothing else.
class ServerBusy : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Gets `file.url` over HTTP or HTTPS, following redirects, takes `file.member` out of it if there is one,
/// and stores the file at `destination` atomically if its checksum is right. Failures that may pass are
/// retried, no sooner than the server asks. Throws std::runtime_error.
void download(const CatalogFile& file, const std::filesystem::path& destination,
              const DownloadOptions& options = {});

}  // namespace mdcbench
