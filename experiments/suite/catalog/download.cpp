#include "experiments/suite/catalog/download.hpp"

#include <curl/curl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>

#include "core/support/embedded.hpp"
#include "core/support/files.hpp"
#include "core/support/sha256.hpp"
#include "core/support/unpack.hpp"

namespace mdcbench {
namespace {

struct Transfer {
    const DownloadOptions& options;
    std::string body;
    std::exception_ptr exception;  ///< from a callback, which must not throw through libcurl
    std::string failure;           ///< empty on success
    bool may_pass = false;
    std::chrono::seconds retry_after{0};  ///< as the server asked

    bool guarded(const auto& callback) try {
        callback();
        return true;
    } catch (...) {
        exception = std::current_exception();
        return false;
    }
};

std::size_t receive_bytes(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
    Transfer& transfer = *static_cast<Transfer*>(state);
    if (transfer.body.size() + count > transfer.options.most_bytes) return 0;
    return transfer.guarded([&] { transfer.body.append(bytes, count); }) ? count : 0;
}

int report_transfer(void* state, curl_off_t expected, curl_off_t received, curl_off_t /*to_send*/,
                    curl_off_t /*sent*/) {
    Transfer& transfer = *static_cast<Transfer*>(state);
    const auto report = [&] {
        transfer.options.progress(static_cast<std::size_t>(received), static_cast<std::size_t>(expected));
    };
    return !transfer.options.progress || transfer.guarded(report) ? 0 : 1;
}

bool failure_may_pass(CURLcode code, long status) {
    if (code == CURLE_HTTP_RETURNED_ERROR) return status >= 500 || status == 408 || status == 429;
    return code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_CONNECT ||
           code == CURLE_OPERATION_TIMEDOUT || code == CURLE_PARTIAL_FILE || code == CURLE_GOT_NOTHING ||
           code == CURLE_RECV_ERROR || code == CURLE_SEND_ERROR || code == CURLE_SSL_CONNECT_ERROR ||
           code == CURLE_HTTP2_STREAM;
}

Transfer attempt_transfer(const std::string& url, const DownloadOptions& options) {
    Transfer transfer{options};
    std::array<char, CURL_ERROR_SIZE> detail{};
    const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
    if (!handle) throw std::runtime_error("libcurl cannot start");
    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(handle.get(), option, value); };
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_USERAGENT, fmt::format("mdcbench/{}", program_version()).c_str());
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    set(CURLOPT_PROTOCOLS_STR, "http,https");
#else
    set(CURLOPT_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
#endif
    if (const char* certificates = std::getenv("SSL_CERT_FILE")) set(CURLOPT_CAINFO, certificates);
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_MAXREDIRS, 10L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, static_cast<long>(options.patience.count()));
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(options.patience.count()));
    set(CURLOPT_LOW_SPEED_LIMIT, 100L);  // bytes a second
    set(CURLOPT_ERRORBUFFER, detail.data());
    set(CURLOPT_WRITEFUNCTION, &receive_bytes);
    set(CURLOPT_WRITEDATA, &transfer);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_XFERINFOFUNCTION, &report_transfer);
    set(CURLOPT_XFERINFODATA, &transfer);
    const CURLcode code = curl_easy_perform(handle.get());
    if (transfer.exception) std::rethrow_exception(transfer.exception);
    long status = 0;
    curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &status);
    curl_off_t retry_after = 0;
    curl_easy_getinfo(handle.get(), CURLINFO_RETRY_AFTER, &retry_after);
    if (code == CURLE_HTTP_RETURNED_ERROR)
        transfer.retry_after = std::chrono::seconds(std::max<curl_off_t>(retry_after, 0));
    // GitHub answers 403 at one of its rate limits.
    transfer.may_pass = failure_may_pass(code, status) || transfer.retry_after.count() > 0;
    if (code == CURLE_WRITE_ERROR) {
        transfer.failure = "it is far larger than any file of the catalog";
    } else if (code != CURLE_OK) {
        transfer.failure = detail.front() != '\0' ? detail.data() : curl_easy_strerror(code);
    }
    return transfer;
}

/// Replaces the body, an archive, by one of its members.
void take_member(Transfer& transfer, const std::string& member) try {
    const auto check_size = [&](std::size_t bytes) {
        if (bytes > transfer.options.most_bytes)
            throw DamagedArchive("it is far larger than any file of the catalog");
    };
    if (std::optional<std::string> content = unpack_member(transfer.body, member, check_size)) {
        transfer.body = std::move(*content);
    } else {
        transfer.failure = fmt::format("the archive has no '{}'", member);
    }
} catch (const DamagedArchive& error) {
    transfer.failure = fmt::format("'{}' cannot be unpacked: {}", member, error.what());
}

[[noreturn]] void give_up(const CatalogFile& file, const std::filesystem::path& destination,
                          const Transfer& last) {
    const auto message = [&](std::string_view advice) {
        return fmt::format("cannot get {} ({}); {}, or put a copy{} at {}", file.url, last.failure, advice,
                           file.member.empty() ? "" : " of its '" + file.member + "'", destination.string());
    };
    if (last.retry_after.count() == 0) throw std::runtime_error(message("try again later"));
    throw ServerBusy(message(fmt::format("try again in {} s, as the server asks", last.retry_after.count())));
}

}  // namespace

void download(const CatalogFile& file, const std::filesystem::path& destination,
              const DownloadOptions& options) {
    constexpr std::chrono::seconds longest_pause{120};  // that a server may ask for with Retry-After
    std::chrono::milliseconds pause = options.first_pause;
    for (std::size_t attempt = 1;; ++attempt, pause *= 2) {
        Transfer transfer = attempt_transfer(file.url, options);
        if (transfer.failure.empty() && !file.member.empty()) take_member(transfer, file.member);
        if (transfer.failure.empty()) {
            if (sha256(transfer.body) == file.sha256) return write_file(destination, transfer.body);
            transfer.failure = "its SHA-256 checksum is not the catalog's";
        }
        if (!transfer.may_pass || attempt >= options.attempts || transfer.retry_after > longest_pause)
            give_up(file, destination, transfer);
        options.pause(std::max<std::chrono::milliseconds>(pause, transfer.retry_after));
    }
}

}  // namespace mdcbench
