#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>

namespace mdcbench::testing {

/// An HTTP server on 127.0.0.1 that answers one request at a time.
class LoopbackServer {
public:
    /// Gives the bytes to send for a path. With none, the server keeps silent until the client leaves.
    using Handler = std::function<std::string(const std::string& path)>;

    explicit LoopbackServer(Handler handler);
    LoopbackServer(const LoopbackServer&) = delete;
    LoopbackServer& operator=(const LoopbackServer&) = delete;
    ~LoopbackServer();

    [[nodiscard]] std::string url(const std::string& path) const;
    [[nodiscard]] int requests() const { return requests_; }

private:
    void answer(int client);

    Handler handler_;
    int socket_ = -1;
    int port_ = 0;
    std::atomic<int> requests_ = 0;
    std::thread thread_;
};

/// `headers` are whole lines.
[[nodiscard]] std::string http_response(int status, const std::string& body, const std::string& headers = {});

}  // namespace mdcbench::testing
