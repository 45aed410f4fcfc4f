// Reads a line "ROUNDS STEP...", then TOML documents between lines of "---". In
// each round every document is parsed and goes through every step. Prints each
// document's checksum, or its syntax error.
#include <fstream>
#include <sstream>
#include <vector>

#if defined(__wasi__) && defined(_LIBCPP_HAS_NO_FILESYSTEM)
// toml++ needs the type for parse_file, which is never called here.
template <> class std::basic_ifstream<char> : public std::istringstream {
public:
	void open(const std::string &, openmode) {}
	bool is_open() const { return false; }
};
#endif

#define TOML_EXCEPTIONS 0
#include <toml++/toml.h>

#include "driver.h"

// mutate changes values of each kind, so that no two rounds are alike.
static void mutate(toml::node &node) {
	if (auto *table = node.as_table()) {
		for (auto &&[key, child] : *table) mutate(child);
		if (next_random() % 4 == 0) table->insert_or_assign("revision", int64_t{next_random()});
	} else if (auto *array = node.as_array()) {
		for (toml::node &child : *array) mutate(child);
	} else if (auto *integer = node.as_integer()) {
		integer->get() ^= next_random() % 256;
	} else if (auto *real = node.as_floating_point()) {
		real->get() += next_random() % 64 / 8.0;
	} else if (auto *text = node.as_string()) {
		text->get() += static_cast<char>(' ' + next_random() % 95);
	} else if (auto *date = node.as_date()) {
		date->get().day = 1 + next_random() % 28;
	}
}

template <class Formatter> static std::string format(const toml::table &table, uint32_t &sum) {
	std::ostringstream stream;
	stream << Formatter{table};
	std::string text = stream.str();
	sum = digest(sum, text.data(), text.size());
	return text;
}

// process returns the document's syntax error, if it has one.
static std::string process(const std::string &source, const std::vector<std::string> &steps, uint32_t &sum) {
	toml::parse_result parsed = toml::parse(source);
	for (const std::string &step : steps) {
		if (!parsed) break;
		toml::table &table = parsed.table();
		if (step == "mutate") mutate(table);
		else if (step == "json") format<toml::json_formatter>(table, sum);
		else if (step == "yaml") format<toml::yaml_formatter>(table, sum);
		else if (step == "toml") parsed = toml::parse(format<toml::toml_formatter>(table, sum));
		else if (step == "compare") sum = 2 * sum + (toml::table{table} == toml::parse(source).table()) + (sum >> 31);
		else fail(step.c_str(), "no such step");
	}
	if (parsed) return "ok";
	const toml::parse_error &error = parsed.error();
	return "line " + std::to_string(error.source().begin.line) + ": " + std::string{error.description()};
}

int main() {
	std::istringstream input{read_input()};
	std::string line;
	std::getline(input, line);
	std::istringstream header{line};
	int rounds;
	if (!(header >> rounds)) fail("input", "want ROUNDS STEP... on the first line");
	std::vector<std::string> steps, documents(1);
	for (std::string step; header >> step;) steps.push_back(step);
	while (std::getline(input, line)) {
		if (line == "---") documents.emplace_back();
		else documents.back() += line + "\n";
	}
	std::vector<uint32_t> sums(documents.size());
	std::vector<std::string> verdicts(documents.size());
	for (; rounds > 0; rounds--)
		for (size_t i = 0; i < documents.size(); i++) verdicts[i] = process(documents[i], steps, sums[i]);
	for (size_t i = 0; i < documents.size(); i++) printf("%08x %s\n", sums[i], verdicts[i].c_str());
}
