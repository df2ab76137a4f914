#include <matio.h>

#include <array>
#include <csignal>

#include "core/io/mat/sandbox.hpp"
#include "core/numeric/random.hpp"
#include "core/support/files.hpp"
#include "core/table/encoding.hpp"
#include "tests/data/reading.hpp"

namespace mdcbench::testing {
namespace {

const std::string arff_attributes =
    "@attribute y {no,yes,'may be'}\n@attribute x numeric\n@attribute c {2,1,0}\n@data\n";
const std::string arff_header = "@relation 'demo: -C 1'\n" + arff_attributes;

TEST(Arff, QuotesCommentsAndSeparatorsAreWekas) {
    const LabelledTable data = read_bytes(R"(% a comment
@RELATION "a: -C -1"
@ATTRIBUTE 'it\'s {x}'	INTEGER [0,9] % another
@attribute t{ 'a,b' , "c\\d", ' e', '?' }
@attribute y {p,P}

@DATA
1, 'a,b', p % a third
?	"c\\d"	P
% between rows
+2e0 ' e' p, {3}
NaN,'?',p
4,?,?
)",
                                          {});
    EXPECT_EQ(data.features.names(), (Texts{"it's {x}", "t"}));
    EXPECT_EQ(feature_cells(data, 0), (Texts{"1", "", "2", ""}));
    EXPECT_EQ(feature_cells(data, 1), (Texts{"a,b", "c\\d", " e", "?"}));
    EXPECT_EQ(class_tally(data, 0), "p 3, P 1");
    EXPECT_EQ(data.y.weights(), (std::vector{1.0, 1.0, 3.0, 1.0}));
    EXPECT_MENTIONS(warnings_of(data), "1 row with a missing target");
}

TEST(Arff, SparseRowsOmitTheFirstValueAndStaySparse) {
    const LabelledTable sparse = read_bytes(arff_header + "{}\n{0 'may be',2 0}\nyes,?,1\n{1 2.5}\n", {});
    const LabelledTable dense = read_bytes(arff_header + "no,0,2\n{0 'may be',2 0}\nyes,?,1\n{1 2.5}\n", {});
    for (const LabelledTable& data : {sparse, dense}) {
        EXPECT_EQ(feature_cells(data, 0), (Texts{"0", "0", "", "2.5"}));
        EXPECT_EQ(feature_cells(data, 1), (Texts{"2", "0", "1", "2"}));
        EXPECT_EQ(class_tally(data, 0), "no 2, yes 1, may be 1");
    }
    EXPECT_EQ(sparse.features.columns[0].values.size(), 2U);
    const LabelledTable swapped =
        read_bytes(arff_header + "{}\n{1 -1,2 0}\n", {.targets = {"x"}, .numeric = {"c"}});
    EXPECT_EQ(feature_cells(swapped, 1), (Texts{"2", "0"}));
    EXPECT_EQ(class_tally(swapped, 0), "-1 1, 0 1");
}

TEST(Arff, DatesAndStringsAreRead) {
    const LabelledTable data = read_bytes(
        "@relation r\n@attribute a date\n@attribute b date 'dd MMM yyyy'\n@attribute y string\n@data\n"
        "1970-01-02T12:00:00,'31 Jan 2024',zebra\n?,?,'an ant'\n");
    EXPECT_EQ(feature_cells(data, 0), (Texts{"1.5", ""}));
    EXPECT_EQ(feature_cells(data, 1), (Texts{"19753", ""}));
    EXPECT_EQ(class_tally(data, 0), "an ant 1, zebra 1");
}

TEST(Arff, TargetsComeFromOptionsThenXmlThenTheRelation) {
    const auto targets = [](const std::string& relation) {
        return read_bytes("@relation " + relation + "\n" + arff_attributes + "no,1,2\n", {}).target_names;
    };
    EXPECT_EQ(targets("'a -C 1 b: -x 3 -C -2 -y'"), (Texts{"x", "c"}));
    EXPECT_EQ(targets("a:-C 2-weka.filters.Remove"), (Texts{"y", "x"}));
    EXPECT_EQ(targets("'a: -c -1'"), Texts{"c"});
    EXPECT_EQ(targets("'a: -c 2 -C 1'"), Texts{"y"});
    EXPECT_MENTIONS(refusal_of([&] { return targets("'a: -C 4'"); }), "marks 4 targets");
    EXPECT_MENTIONS(refusal_of([&] { return targets("a"); }), R"(option "targets")");

    const TemporaryFolder folder;
    const std::filesystem::path path = folder.write("set-train.arff", arff_header + "no,1,2\n");
    folder.write("set.xml", "<other/>");
    EXPECT_EQ(read_labelled_table(path).target_names, Texts{"y"});
    folder.write("set.xml", R"(<labels><label name="c"><label name="x"/></label></labels>)");
    EXPECT_EQ(read_labelled_table(path).target_names, (Texts{"x", "c"}));
    EXPECT_EQ(read_labelled_table(path, {.targets = {"x"}}).target_names, Texts{"x"});
    folder.write("set.xml", R"(<labels><label name="gone"/></labels>)");
    EXPECT_MENTIONS(refusal_of([&] { return read_labelled_table(path); }), "'gone', which set.xml names");
    folder.write("set.xml", "<labels>\n<label name=");
    EXPECT_MENTIONS(refusal_of([&] { return read_labelled_table(path); }), "set.xml:2:");
}

TEST(Arff, ARowMayFollowTheKeyword) {
    const std::string start = arff_header.substr(0, arff_header.size() - 1);
    EXPECT_EQ(feature_cells(read_bytes(start + " yes,5,1\nno,6,1\n", {}), 0), (Texts{"5", "6"}));
    EXPECT_EQ(feature_cells(read_bytes(start + " % rows\nno,6,1\n", {}), 0), Texts{"6"});
}

TEST(Arff, FaultsAreReportedWithTheirLine) {
    const std::vector<std::pair<std::string, std::string>> rows{
        {"never,1,2", "'never' is not declared for 'y'"},
        {"no,one,2", "'one' is not a number"},
        {"no,1", "the row has no value for 'c'"},
        {"no,1,2,2", "the row has more values"},
        {"no,1,2,{-1}", "the row's weight"},
        {"{1 1},{two}", "the row's weight"},
        {"'no,1,2", "a quote"},
        {"{2 1,1 1}", "expected }"},
        {"{3 1}", "expected }"},
        {"{1 1", "expected }"},
        {"no,Infinity,2", "'Infinity'"}};
    for (const auto& [row, message] : rows) EXPECT_MENTIONS(refusal(arff_header + row, {}), ":6: " + message);
    const std::vector<std::pair<std::string, std::string>> declarations{
        {"@attribute a blob", "unknown type"},
        {"@attribute a relational", "relational"},
        {"@attribute a {p,p}", "twice"},
        {"@attribute a {p,q", "not a list"},
        {"@attribute a real\n@attribute a real", "twice"},
        {"@attribute a real", "without @data"},
        {"@data", "no attribute"},
        {"stray", "expected @attribute"}};
    for (const auto& [text, message] : declarations)
        EXPECT_MENTIONS(refusal("@relation r\n" + text, {}), message);
    EXPECT_MENTIONS(refusal(arff_header, {}), "no rows");
}

/// `values` holds column after column.
matvar_t* mat_matrix(const char* name, std::size_t rows, std::vector<double> values) {
    std::array<std::size_t, 2> dims{rows, values.size() / rows};
    return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, dims.data(), values.data(), 0);
}

matvar_t* mat_container(const char* name, matio_classes kind, std::vector<matvar_t*> parts) {
    const bool cell = kind == MAT_C_CELL;
    std::array<std::size_t, 2> dims{cell ? parts.size() : 1, 1};
    parts.push_back(nullptr);
    return Mat_VarCreate(name, kind, cell ? MAT_T_CELL : MAT_T_STRUCT, 2, dims.data(), parts.data(), 0);
}

std::string mat_bytes(const std::vector<matvar_t*>& variables, mat_ft version = MAT_FT_MAT5,
                      matio_compression compression = MAT_COMPRESSION_NONE) {
    const TemporaryFolder folder;
    mat_t* file = Mat_CreateVer((folder.path() / "a.mat").c_str(), nullptr, version);
    for (matvar_t* variable : variables) {
        Mat_VarWrite(file, variable, compression);
        Mat_VarFree(variable);
    }
    Mat_Close(file);
    return read_file(folder.path() / "a.mat");
}

std::vector<matvar_t*> collection_layout(std::vector<double> test_rows = {2}) {
    const auto fold = mat_container(
        nullptr, MAT_C_STRUCT, {mat_matrix("train", 1, {3, 1}), mat_matrix("test", 1, std::move(test_rows))});
    return {mat_container("data", MAT_C_STRUCT, {mat_matrix("norm", 3, {0.25, 0.5, 0.75, 1, 0, 1})}),
            mat_container("data_type", MAT_C_STRUCT, {mat_matrix("c", 1, {1}), mat_matrix("b", 1, {2})}),
            mat_matrix("target", 3, {1, 2, 1, 3, 3, 1}), mat_container("idx_folds", MAT_C_CELL, {fold})};
}

std::vector<std::string> collection_files() {
    return {mat_bytes(collection_layout()), mat_bytes(collection_layout(), MAT_FT_MAT5, MAT_COMPRESSION_ZLIB),
            mat_bytes(collection_layout(), MAT_FT_MAT73)};
}

TEST(Mat, TheCollectionsLayoutIsReadAndNeverRescaled) {
    for (const std::string& bytes : collection_files()) {
        const LabelledTable data = read_bytes(bytes, {});
        EXPECT_EQ(class_tally(data, 1), "1 1, 3 2");
        EXPECT_EQ(data.stored_folds, (std::vector<Split>{{{0, 2}, {1}}}));
        EXPECT_EQ(data.feature_counts.nominal, 1U);
        const Features x = Encoding(data, all_rows(3), Scaling::dataset).apply(data.features, all_rows(3));
        EXPECT_EQ(x.to_dense(), Matrix<double>::from_values(3, 2, {0.25, 1, 0.5, 0, 0.75, 1}));
    }
}

TEST(Mat, PlainSparseAndSplitLayoutsAreRead) {
    std::array<mat_uint32_t, 2> rows{2, 0};
    std::array<mat_uint32_t, 3> starts{0, 1, 2};
    std::array<double, 2> values{5, 7};
    std::array<std::size_t, 2> dims{3, 2};
    mat_sparse_t sparse{2, rows.data(), 2, starts.data(), 3, 2, values.data()};
    const LabelledTable plain =
        read_bytes(mat_bytes({Mat_VarCreate("X", MAT_C_SPARSE, MAT_T_DOUBLE, 2, dims.data(), &sparse, 0),
                              mat_matrix("Y", 2, {1, -1, -1, -1, 1, 1})}),
                   {});
    EXPECT_TRUE(plain.features.columns[0].sparse);
    EXPECT_EQ(feature_cells(plain, 0), (Texts{"0", "0", "5"}));
    EXPECT_EQ(class_tally(plain, 1), "-1 2, 1 1");

    const LabelledTable split =
        read_bytes(mat_bytes({mat_matrix("train_data", 3, {1, 2, 3}),
                              mat_matrix("train_target", 1, {0, missing_value, 1}),
                              mat_matrix("test_data", 1, {4}), mat_matrix("test_target", 1, {1})}),
                   {});
    EXPECT_EQ(feature_cells(split, 0), (Texts{"1", "3", "4"}));
    EXPECT_EQ(split.stored_folds, (std::vector<Split>{{{0, 1}, {2}}}));
}

TEST(Mat, NamesThatDifferInCaseAreDifferentVariables) {
    for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
        const LabelledTable data = read_bytes(
            mat_bytes({mat_matrix("x", 2, {1, 2}), mat_matrix("Y", 2, {1, 2}), mat_matrix("y", 2, {7, 7})},
                      version),
            {});
        EXPECT_EQ(class_tally(data, 0), "1 1, 2 1");
        EXPECT_MENTIONS(warnings_of(data), "'Y', 'y', of which only 'Y' is read");
    }
    EXPECT_MENTIONS(refusal(mat_bytes({mat_matrix("Data", 1, {1}), mat_matrix("DATA", 1, {2})}), {}),
                    "rename the one");
}

TEST(Mat, VariablesThatAreNotUsedAreNotDecoded) {
    const std::string used = mat_bytes({mat_matrix("X", 2, {1, 2}), mat_matrix("Y", 2, {1, 2})});
    constexpr std::size_t header = 128;
    constexpr std::size_t class_byte = 16;
    for (const matio_classes kind : {MAT_C_FUNCTION, MAT_C_OBJECT, MAT_C_OPAQUE}) {
        std::string other = mat_bytes({mat_matrix("other", 1, {1, 2, 3})}).substr(header);
        other[class_byte] = static_cast<char>(kind);
        EXPECT_EQ(class_tally(read_bytes(used.substr(0, header) + other + used.substr(header), {}), 0),
                  "1 1, 2 1");
    }
}

TEST(Mat, FilesFromPythonAreReadOrTheCauseIsNamed) {
    const LabelledTable data = read_case("hdf5storage_plain.mat");
    EXPECT_EQ(feature_cells(data, 0), (Texts{"0.5", "2", "4"}));
    EXPECT_EQ(class_tally(data, 0), "1 2, 2 1");
    // Later versions of matio read the struct, and then find no target in it.
    const std::string message = refusal_of([] { return read_case("hdf5storage_struct.mat"); });
    if (message.find("names no target") != std::string::npos) return;
    EXPECT_MENTIONS(message, "hdf5storage");
}

TEST(Mat, WrongContentIsNamed) {
    EXPECT_MENTIONS(refusal(mat_bytes(collection_layout({4})), {}), "row 4, which does not exist");
    EXPECT_MENTIONS(refusal(mat_bytes(collection_layout({1})), {}), "row 1, which the fold already has");
    EXPECT_MENTIONS(refusal(mat_bytes({mat_matrix("other", 1, {1})}), {}), "known name");
    EXPECT_MENTIONS(refusal(mat_bytes({mat_matrix("X", 3, {1, 2, 3}), mat_matrix("Y", 2, {1, 2})}), {}),
                    "2 by 1");
}

TEST(Mat, AFileCutShortIsRefused) {
    for (const std::string& bytes : collection_files()) {
        for (const std::size_t size :
             {std::size_t{40}, std::size_t{140}, bytes.size() / 2 + 1, bytes.size() - 3}) {
            EXPECT_MENTIONS(refusal(bytes.substr(0, size), {}), "cut short") << size;
        }
    }
}

TEST(Mat, AlteredBytesGiveDataOrAnInputError) {
    Random random(1);
    for (const std::string& bytes : collection_files()) {
        std::size_t refused = 0;
        for (int trial = 0; trial < 40; ++trial) {
            std::string altered = bytes;
            for (int i = 0; i < 4; ++i)
                altered[128 + random.below(bytes.size() - 128)] = static_cast<char>(random.next());
            refused += refusal(altered, {}) != "(accepted)" ? 1U : 0U;
        }
        EXPECT_GT(refused, 0U);
    }
}

TEST(Mat, DimensionsThatDoNotFitTheDataAreRefused) {
    const std::string bytes = mat_bytes(collection_layout());
    constexpr std::size_t struct_rows = 160;
    const std::size_t matrix_rows = bytes.find(std::string("\3\0\0\0\2\0\0\0", 8), struct_rows);
    ASSERT_NE(matrix_rows, std::string::npos);
    for (const std::size_t at : {struct_rows + 3, matrix_rows + 3, matrix_rows + 4, matrix_rows + 6}) {
        std::string altered = bytes;
        altered[at] = 1;
        EXPECT_MENTIONS(refusal(altered, {}), "damaged") << at;
    }
}

TEST(Sandbox, ContainsACrashAndAnExcessOfMemory) {
    const Sandbox sandbox{.bytes = 64e6};
    EXPECT_EQ(sandbox.run([] { return std::string(200000, 'a'); }), std::string(200000, 'a'));
    EXPECT_FALSE(sandbox.run([] { return std::to_string(std::raise(SIGKILL)); }));
    EXPECT_FALSE(sandbox.run([] { return std::string(std::size_t{1} << 28U, 'a'); }));
}

}  // namespace
}  // namespace mdcbench::testing
