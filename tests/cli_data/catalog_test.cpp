#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/support/files.hpp"
#include "core/support/sha256.hpp"
#include "experiments/suite/catalog/download.hpp"
#include "tests/cli_data/loopback_server.hpp"
#include "tests/data/reading.hpp"
#include "tests/support/catalog.hpp"
#include "tests/support/program.hpp"

namespace mdcbench::testing {
namespace {

using Json = nlohmann::json;

TEST(Catalog, SetsHaveTheirPublishedShapes) {
    SKIP_WITHOUT_CATALOG();
    // Rows, dimensions, classes in all, numeric and nominal features, encoded columns, stored folds.
    const std::vector<std::pair<std::string, std::string>> shapes{
        {"Flare1", "original 323 3 9 0n 10x 23 sparse 10"},
        {"Enb", "original 768 2 6 6n 0x 6 dense 10"},
        {"WQplants", "rebuilt 1060 7 28 16n 0x 16 dense 0"},
        {"WQanimals", "rebuilt 1060 7 28 16n 0x 16 dense 0"},
        {"WQ", "rebuilt 1060 14 56 16n 0x 16 dense 0"},
        {"BeLaE", "original 1930 5 25 1n 44x 45 dense 10"},
        {"Voice", "rebuilt 3136 2 6 19n 0x 19 dense 0"},
        {"TIC2000", "rebuilt 9822 3 12 0n 83x 635 sparse 0"},
        {"Adult", "original 18419 4 21 5n 5x 82 sparse 10"},
        {"Default", "rebuilt 28779 4 15 14n 6x 39 dense 0"},
        {"Edm", "original 154 2 6 16n 0x 16 dense 10"},
        {"Oes97", "imitated 334 16 48 263n 0x 263 dense 0"},
        {"Jura", "original 359 2 9 9n 0x 9 dense 10"},
        {"Oes10", "original 403 16 48 298n 0x 298 dense 10"},
        {"Song", "original 785 3 9 98n 0x 98 dense 10"},
        {"Flare2", "rebuilt 1066 3 17 0n 10x 26 sparse 0"},
        {"Scm20d", "imitated 8966 16 64 61n 0x 61 dense 0"},
        {"Rf1", "original 8987 8 29 64n 0x 64 dense 10"},
        {"Thyroid", "rebuilt 9172 7 26 7n 22x 42 dense 0"},
        {"CoIL2000", "rebuilt 9822 5 32 0n 81x 615 sparse 0"},
        {"emotions", "original 593 6 12 72n 0x 72 dense 0"},
        {"yeast", "original 2417 14 28 103n 0x 103 dense 0"},
        {"flags", "original 194 7 14 10n 9x 43 sparse 0"},
        {"medical", "original 978 45 90 0n 1449x 1449 sparse 0"},
        {"enron", "original 1702 53 106 0n 1001x 1001 sparse 0"},
        {"scene", "original 2407 6 12 294n 0x 294 dense 1"},
        {"emotions-split", "original 593 6 12 72n 0x 72 dense 1"},
        {"yeast-split", "original 2417 14 28 103n 0x 103 dense 1"},
        {"medical-split", "original 978 45 90 0n 1449x 1449 sparse 1"},
        {"enron-split", "original 1702 53 106 0n 1001x 1001 sparse 1"}};
    EXPECT_EQ(shapes.size(), catalog_names().size());
    for (const auto& [name, shape] : shapes) {
        const LoadedDataset set = open_dataset({.name = name}, catalog_path());
        const LabelledTable& data = set.data;
        const std::vector<std::size_t> rows = all_rows(data.y.rows());
        const Features x = Encoding(data, rows, set.scaling).apply(data.features, rows);
        std::size_t classes = 0;
        for (const std::size_t count : data.y.class_counts()) classes += count;
        EXPECT_EQ(
            fmt::format("{} {} {} {} {}n {}x {} {} {}", kind_name(set.kind), x.rows(), data.y.dimensions(),
                        classes, data.feature_counts.numeric, data.feature_counts.nominal, x.cols(),
                        x.sparse() != nullptr ? "sparse" : "dense", data.stored_folds.size()),
            shape)
            << name;
        EXPECT_EQ(data.warnings.size(), name == "Thyroid" ? 1U : 0U)
            << warnings_of(data);  // its missing cells
        EXPECT_EQ(data.files.size(), catalog_entry(name).files.size()) << name;
    }
}

// The counts are those of a separate reading of the source files in Python.
TEST(Catalog, RecipesGiveTheClassesTheirRows) {
    SKIP_WITHOUT_CATALOG();
    const LabelledTable thyroid = open_dataset({.name = "Thyroid"}, catalog_path()).data;
    EXPECT_EQ(class_tally(thyroid, 0), "A 193, B 21, C 18, D 9, NEG 8931");
    EXPECT_EQ(class_tally(thyroid, 3), "K 573, NEG 8599");
    EXPECT_EQ(class_tally(thyroid, 6), "NEG 8890, R 197, S 85");
    const LabelledTable oes = open_dataset({.name = "Oes97"}, catalog_path()).data;
    EXPECT_EQ(class_tally(oes, 2), "below 240.254777 112, 240.254777 to 250 177, from 250 45");
}

TEST(Catalog, ARecipeTakesTheFirstLetterOfEachGroup) {
    const auto read = [](const std::string&) {
        return Table{4,
                     {{.name = "code",
                       .kind = ColumnKind::nominal,
                       .categories = {"KB|A", "K", "A"},
                       .values = {0, 1, 2, missing_value}}}};
    };
    const std::string recipe = R"({"parts": [["codes"]], "letters": [
        {"name": "early", "column": "code", "among": "AB", "else": "no"},
        {"name": "late", "column": "code", "among": "K", "else": "no"}]})";
    const Table table = follow_recipe(JsonValue::parse(recipe, ""), read);
    const LabelledTable data = label_table(table, "set", {.targets = {"late"}, .ignore = {"code"}});
    EXPECT_EQ(feature_cells(data, 0), (Texts{"B", "no", "A", "no"}));
    EXPECT_EQ(class_tally(data, 0), "K 2, no 2");
}

TEST(Catalog, ARecipeJoinsFiltersAndCuts) {
    const auto read = [](const std::string& name) {
        if (name == "top")
            return Table{2, {{.name = "a", .values = {1, 2}}, {.name = "b", .values = {10, 20}}}};
        return Table{4,
                     {{.name = name,
                       .values = name == "left" ? std::vector<double>{3, 4, 5, 6}
                                                : std::vector<double>{30, 40, 50, 60}}}};
    };
    const std::string recipe = R"({"parts": [["top"], ["left", "right"]],
        "keep": [{"columns": ["a"], "from": 2, "except": 4}, {"columns": ["a"], "to": 5}],
        "cut": [{"column": "b", "at": [30, 45]}]})";
    const Table table = follow_recipe(JsonValue::parse(recipe, ""), read);
    const LabelledTable data = label_table(table, "set", {.targets = {"b"}});
    EXPECT_EQ(feature_cells(data, 0), (Texts{"2", "3", "5"}));
    EXPECT_EQ(class_tally(data, 0), "below 30 1, 30 to 45 1, from 45 1");

    for (const std::string step : {"keep", "cut", "letters"}) {
        const std::string mistyped = R"({"parts": [["top"]], ")" + step + R"(": [{"colum": "a"}]})";
        EXPECT_MENTIONS(refusal_of([&] { return follow_recipe(JsonValue::parse(mistyped, ""), read); }),
                        step + "[0].colum: unknown key");
    }
}

TEST(Catalog, MissingDataGivesOneCommandAndWrongDataItsPath) {
    const TemporaryFolder folder;
    const std::vector<DatasetOptions> sets{
        {.name = "Enb"}, {.name = "mine", .path = "mine.csv"}, {.name = "Voice"}};
    EXPECT_MENTIONS(refusal_of([&] { require_catalog_files(sets, folder.path() / "it's"); }),
                    "--fetch, or get it with: mdcbench data fetch Enb Voice --data-dir '" +
                        folder.path().string() + R"(/it'\''s')");
    folder.write("below/Enb.mat", "something else");
    std::filesystem::create_directory_symlink(folder.path(), folder.path() / "below/loop");
    EXPECT_MENTIONS(refusal_of([&] { return open_dataset(sets[0], folder.path()); }),
                    "below/Enb.mat: this file is damaged");
}

TEST(DatasetOptions, EveryKeyReadsBackFromJson) {
    const Json entry =
        Json::parse(R"({"name": "n", "path": "a/b.csv", "targets": ["x", "2-3"], "nominal": ["p"],
        "numeric": ["q"], "ignore": ["r"], "group": "g", "positive": {"x": "on"}, "test": "t.csv", "labels": "l.xml",
        "scaling": "dataset", "delimiter": ";", "header_line": 3, "decimal": "comma", "dates": "month-first", "missing": ["-9"],
        "encoding": "CP932", "sheet": "May", "time": "day", "id": ["plate"], "text": ["note"], "weight": "count"})");
    EXPECT_EQ(entry.size(), dataset_keys().size());
    const DatasetOptions options = dataset_from_json(entry, "/base", "datasets[0]");
    EXPECT_EQ(options.path, "/base/a/b.csv");
    EXPECT_EQ(options.read.format,
              (TextFormat{';', 3, DecimalMark::comma, DateOrder::month_first, {"-9"}, "CP932", "May"}));
    EXPECT_EQ(dataset_to_json(options, "/base"), entry);
    EXPECT_EQ(dataset_from_json("wq", {}, {}).name, "WaterQuality");
    EXPECT_EQ(
        dataset_to_json(dataset_from_json(
            Json::parse(R"({"path": "c.csv.gz", "targets": 2, "positive": 1, "delimiter": "tab"})"), {}, {})),
        Json::parse(
            R"({"name": "c", "path": "c.csv.gz", "targets": ["2"], "positive": "1", "delimiter": "\t"})"));
}

TEST(DatasetOptions, SeveralPositiveClassesWithoutATargetAreAllStored) {
    DatasetOptions options = dataset_from_json(Json::parse(R"({"path": "c.csv"})"), {}, {});
    options.read.positive = {{"", "bad"}, {"", "faulty"}, {"", "worn"}};
    const Json stored = dataset_to_json(options);
    EXPECT_EQ(stored["positive"], Json::parse(R"({"": ["bad", "faulty", "worn"]})"));
    EXPECT_EQ(dataset_to_json(dataset_from_json(stored, {}, {})), stored);
}

TEST(DatasetOptions, FaultsNameTheirKey) {
    const std::vector<std::pair<std::string, std::string>> entries{
        {R"("Enbb")", "did you mean 'Enb'"},
        {"3", "d: a data set is a name"},
        {"{}", "d: a data set needs"},
        {R"({"path": "a", "encoding": "Klingon"})", "d.encoding: the encoding 'Klingon' is not known"},
        {R"({"path": "a", "target": "y"})", "d.target: unknown key; did you mean 'targets'"},
        {R"({"path": "a", "targets": [["y"]]})", "d.targets: expected a text"},
        {R"({"path": "a", "header_line": 1.5})", "d.header_line: '1.5'"},
        {R"({"name": "Enb", "scaling": "rows"})", "use dataset or fold"},
        {R"({"name": "Enb", "targets": ["y1"]})", "set of the catalog"}};
    for (const auto& entry : entries) {
        EXPECT_MENTIONS(refusal_of([&] { return dataset_from_json(Json::parse(entry.first), {}, "d"); }),
                        entry.second);
    }
}

/// The stored file, or the failure; an older file is at the destination.
std::string download_outcome(const LoopbackServer& server, DownloadOptions options = {},
                             const std::string& member = "") {
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.write("file", "old");
    options.first_pause = std::chrono::milliseconds(1);
    try {
        download({"file", server.url("/file"), sha256("content"), member}, path, options);
        return read_file(path);
    } catch (const std::runtime_error& error) {
        EXPECT_EQ(read_file(path), "old");
        EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
        return error.what();
    }
}

TEST(Download, FollowsRedirectsRetriesAndReportsProgress) {
    const std::string whole = http_response(200, "content");
    Texts answers{whole, whole.substr(0, whole.size() - 2), http_response(503, "")};
    const LoopbackServer server([&](const std::string& path) {
        if (path == "/file") return http_response(302, "", "Location: /moved\r\n");
        std::string answer = answers.back();
        answers.pop_back();
        return answer;
    });
    std::size_t received = 0;
    EXPECT_EQ(
        download_outcome(server, {.progress = [&](std::size_t bytes, std::size_t) { received = bytes; }}),
        "content");
    EXPECT_EQ(server.requests(), 6);
    EXPECT_EQ(received, 7U);
}

TEST(Download, AFailureLeavesTheOldFileAndIsRetriedOnlyIfItMayPass) {
    const std::vector<std::tuple<std::string, std::string, int>> failures{
        {http_response(404, ""), "404", 1},
        {http_response(500, ""), "500", 3},
        {http_response(200, "other"), "checksum", 1},
        {http_response(200, std::string(2000, 'x')), "far larger", 1},
        {http_response(302, "", "Location: /file\r\n"), "redirects", 11}};
    for (const auto& failure : failures) {
        const LoopbackServer server([&](const std::string&) { return std::get<0>(failure); });
        EXPECT_MENTIONS(download_outcome(server, {.most_bytes = 1000}), std::get<1>(failure));
        EXPECT_EQ(server.requests(), std::get<2>(failure));
    }
}

TEST(Download, TakesAMemberOutOfAnArchiveAndChecksThat) {
    for (const std::string name : {"members.zip", "members.rar"}) {
        const std::string bytes = read_file(source_path("tests/cases/" + name));
        const LoopbackServer server([&](const std::string&) { return http_response(200, bytes); });
        EXPECT_EQ(download_outcome(server, {}, "a folder/wanted.txt"), "content") << name;
        EXPECT_MENTIONS(download_outcome(server, {}, "other.txt"), "checksum");
        EXPECT_MENTIONS(download_outcome(server, {}, "absent.txt"), "the archive has no 'absent.txt'");
        const LoopbackServer cut([&](const std::string&) { return http_response(200, bytes.substr(0, 40)); });
        EXPECT_MENTIONS(download_outcome(cut, {}, "a folder/wanted.txt"),
                        "a copy of its 'a folder/wanted.txt'");
    }
    const LoopbackServer swelling([](const std::string&) {
        return http_response(200, read_file(source_path("tests/cases/members.zip")));
    });
    EXPECT_MENTIONS(download_outcome(swelling, {.most_bytes = 1000}, "other.txt"),
                    "unpacked: it is far larger");
}

TEST(Download, WaitsAsLongAsTheServerAsks) {
    const auto pauses_after = [](int status, const std::string& when) {
        bool first = true;
        const LoopbackServer server([&](const std::string&) {
            return std::exchange(first, false) ? http_response(status, "", "Retry-After: " + when + "\r\n")
                                               : http_response(200, "content");
        });
        std::vector<long> pauses;
        EXPECT_EQ(download_outcome(server, {.pause = [&](auto time) { pauses.push_back(time.count()); }}),
                  "content");
        return pauses;
    };
    for (const int status : {403, 429, 503}) EXPECT_EQ(pauses_after(status, "7"), std::vector<long>{7000});
    EXPECT_EQ(pauses_after(429, "Wed, 21 Oct 2015 07:28:00 GMT"), std::vector<long>{1});
    EXPECT_EQ(pauses_after(429, "soon"), std::vector<long>{1});
}

TEST(DataCommand, FetchLeavesAServerAloneThatAsksForALongWait) {
    for (const std::string when : {"3600", "Fri, 31 Dec 2100 23:59:59 GMT"}) {
        const TemporaryFolder folder;
        const LoopbackServer server(
            [&](const std::string&) { return http_response(429, "", "Retry-After: " + when + "\r\n"); });
        const Outcome outcome = run_mdcbench(
            {"data", "fetch", "Enb", "WQ", "--data-dir", "d", "--mirror", server.url("")}, folder.path());
        EXPECT_EQ(outcome.status, 1);
        EXPECT_MENTIONS(outcome.err, " s, as the server asks");
        EXPECT_MENTIONS(outcome.err, "2 files could not be fetched");
        EXPECT_EQ(server.requests(), 1);
    }
}

TEST(Download, GivesUpOnASilentServer) {
    const LoopbackServer server([](const std::string&) { return std::string(); });
    EXPECT_MENTIONS(download_outcome(server, {.attempts = 1, .patience = std::chrono::seconds(1)}),
                    "too slow");
}

TEST(DataCommand, FetchRefusesWrongBytes) {
    const TemporaryFolder folder;
    const LoopbackServer server([](const std::string&) { return http_response(200, "other"); });
    const Outcome outcome =
        run_mdcbench({"data", "fetch", "Enb", "--data-dir", "d", "--mirror", server.url("")}, folder.path());
    EXPECT_EQ(outcome.status, 1);
    EXPECT_MENTIONS(outcome.err, "checksum");
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    EXPECT_EQ(
        run_mdcbench({"data", "fetch", "Enb", "Nope", "--mirror", server.url("")}, folder.path()).status, 2);
    EXPECT_EQ(server.requests(), 1);
}

TEST(DataCommand, FetchGetsEachFileOnceAndKeepsANamesake) {
    SKIP_WITHOUT_OUTSIDE_INPUTS();
    const TemporaryFolder folder;
    folder.write("d/wq.arff", "mine");
    const LoopbackServer server([](const std::string& path) {
        return http_response(200, read_file(outside_path("data/sources" + path)));
    });
    for (int time = 0; time < 2; ++time) {
        const Outcome outcome = run_mdcbench(
            {"data", "fetch", "Enb", "WQplants", "WQanimals", "--data-dir", "d", "--mirror", server.url("/")},
            folder.path());
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_EQ(server.requests(), 2);
    }
    EXPECT_EQ(read_file(folder.path() / "d/wq.arff"), "mine");
    EXPECT_EQ(run_mdcbench({"data", "inspect", "WQ", "--data-dir", "d"}, folder.path()).status, 0);
}

TEST(RunCommand, DownloadsTheSetsOfItsSuiteOnlyWithFetch) {
    SKIP_WITHOUT_CATALOG();
    const TemporaryFolder folder;
    folder.write("suite.json", R"({"datasets": ["Enb"], "methods": ["Majority"]})");
    const std::string file = read_file(DataStore(catalog_path()).find(catalog_entry("Enb").files[0]).path);
    const LoopbackServer server([&](const std::string&) { return http_response(200, file); });
    const auto run = [&](Texts words) {
        words.insert(words.begin(), {"run", "suite.json", "--data-dir", "d"});
        return run_mdcbench(words, folder.path());
    };
    EXPECT_MENTIONS(run({}).err, "--fetch");
    EXPECT_EQ(run({"--mirror", server.url("")}).status, 2);
    EXPECT_EQ(run({"--fetch", "--mirror", server.url(""), "--dry-run"}).status, 2);
    EXPECT_EQ(server.requests(), 0);
    const Outcome fetched = run({"--fetch", "--mirror", server.url("")});
    EXPECT_MENTIONS(fetched.out, "Hamming Score");
    EXPECT_EQ(run({"--fetch", "--mirror", server.url("")}).out, fetched.out);
    EXPECT_EQ(server.requests(), 1);
}

TEST(DataCommand, ListShowsEverySetAndItsState) {
    const TemporaryFolder folder;
    folder.write("Enb.mat", "something else");
    const Outcome outcome = run_mdcbench({"data", "list", "--data-dir", "."}, folder.path());
    for (const std::string& name : catalog_names()) EXPECT_MENTIONS(outcome.out, name);
    const std::size_t line = outcome.out.find("Enb");
    EXPECT_MENTIONS(outcome.out.substr(line, outcome.out.find('\n', line) - line), "damaged");
}

TEST(DataCommand, InspectShowsTypesAndClasses) {
    const TemporaryFolder folder;
    folder.write("t.csv", "n;when;c\x1b[31m;\"a,b\"\n1,234;2024-01-31;p;=x\n2;;q;y\n");
    const Outcome ambiguous = run_mdcbench({"data", "inspect", "t.csv"}, folder.path());
    EXPECT_EQ(ambiguous.status, 2);
    EXPECT_MENTIONS(ambiguous.err, "t.csv:2:");
    const Outcome text = run_mdcbench({"data", "inspect", "t.csv", "--decimal", "comma"}, folder.path());
    EXPECT_MENTIONS(text.out, "1.234 to 2");
    EXPECT_MENTIONS(text.out, "2024-01-31 to 2024-01-31");
    EXPECT_EQ(text.out.find('\x1b'), std::string::npos);
    const Json json = Json::parse(run_mdcbench({"data", "inspect", "t.csv", "--decimal", "comma", "--targets",
                                                "a\\,b", "--positive", "=x", "--json"},
                                               folder.path())
                                      .out);
    EXPECT_EQ(json["rows"], 2);
    EXPECT_EQ(json["numeric_features"], 2);
    EXPECT_EQ(json["nominal_features"], 1);
    EXPECT_EQ(json["targets"],
              Json::parse(R"([{"name": "a,b", "classes": {"=x": 1, "y": 1}, "positive": "=x"}])"));
}

TEST(DataCommand, InspectCountsRowsWithBlankTargetsAsTrainingDoes) {
    const TemporaryFolder folder;
    folder.write("t.csv", "x,a,b\n1,p,u\n2,q,\n3,,v\n4,q,v\n");
    const Json json = Json::parse(
        run_mdcbench({"data", "inspect", "t.csv", "--targets", "a,b", "--json"}, folder.path()).out);
    EXPECT_EQ(json["rows"], 4);
    EXPECT_EQ(json["targets"][0]["classes"], Json::parse(R"({"p": 1, "q": 2})"));
}

TEST(DataCommand, ExportTakesTheProtocol) {
    const TemporaryFolder folder;
    const Outcome outcome = run_mdcbench({"data", "export", source_path("data/demo/cars.csv"), "--targets",
                                          "6-8", "--out", "out", "--folds", "3", "--repeats", "2"},
                                         folder.path());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    EXPECT_TRUE(std::filesystem::exists(folder.path() / "out/cars/fold_6"));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "out/cars/fold_7"));
}

TEST(DataCommand, ExportLeavesNothingOfAnEarlierOne) {
    const TemporaryFolder folder;
    const auto exported = [&](const std::string& folds, const std::string& format) {
        return run_mdcbench({"data", "export", source_path("data/demo/cars.csv"), "--targets", "6-8", "--out",
                             "out", "--folds", folds, "--format", format},
                            folder.path())
            .status;
    };
    ASSERT_EQ(exported("4", "csv"), 0);
    const std::filesystem::path predictions = folder.write("out/cars/fold_4/predictions.csv", "mine");
    EXPECT_EQ(exported("2", "mtx"), 2);
    std::filesystem::rename(predictions, folder.path() / "out/cars/fold_4/notes.txt");
    EXPECT_EQ(exported("2", "mtx"), 0);
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "out/cars/fold_1/train_x.csv"));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "out/cars/fold_3"));
    EXPECT_FALSE(std::filesystem::exists(folder.path() / "out/cars/fold_4/test_y.csv"));
    EXPECT_EQ(read_file(folder.path() / "out/cars/fold_4/notes.txt"), "mine");
}

}  // namespace
}  // namespace mdcbench::testing
