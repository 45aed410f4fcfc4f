// Reads a number of rounds, rules of the form "VERB :: REGEX :: FORMAT", a line
// "---", and lines of text. In each round every line, with fresh digits for its
// '#' signs, goes through every rule. Prints the last round and a checksum.
//
//   find     formats the groups of each match with fmt; numbers go as numbers
//   split    formats the list of the pieces between matches
//   replace  rewrites the line for the rules that follow; FORMAT has $1, $2, ...
#include <regex>
#include <sstream>

#define FMT_HEADER_ONLY
#include <fmt/args.h>
#include <fmt/ranges.h>

#include "driver.h"

struct Rule {
	std::string verb;
	std::regex pattern;
	std::string format;
};

static Rule parse_rule(const std::string &line) {
	static const std::regex shape{"(find|split|replace) :: (.*) :: (.*)"};
	std::smatch parts;
	if (!std::regex_match(line, parts, shape)) fail(line.c_str(), "want VERB :: REGEX :: FORMAT");
	return {parts[1], std::regex{parts.str(2)}, parts[3]};
}

static std::string format_groups(const std::string &format, const std::smatch &match) {
	fmt::dynamic_format_arg_store<fmt::format_context> arguments;
	for (size_t i = 1; i < match.size(); i++) {
		std::string group = match[i];
		if (group.empty() || group.find_first_not_of("-.0123456789") != group.npos) arguments.push_back(group);
		else if (group.find('.') != group.npos) arguments.push_back(strtod(group.c_str(), nullptr));
		else arguments.push_back(strtoll(group.c_str(), nullptr, 10));
	}
	return fmt::vformat(format, arguments);
}

static void apply(const Rule &rule, std::string &line, std::string &report) {
	if (rule.verb == "replace") {
		line = std::regex_replace(line, rule.pattern, rule.format);
	} else if (rule.verb == "split") {
		std::vector<std::string> pieces{std::sregex_token_iterator{line.begin(), line.end(), rule.pattern, -1}, {}};
		report += fmt::format(fmt::runtime(rule.format), pieces) + "\n";
	} else {
		for (std::sregex_iterator match{line.begin(), line.end(), rule.pattern}, end; match != end; ++match)
			report += format_groups(rule.format, *match) + "\n";
	}
}

int main() {
	std::istringstream input{read_input()};
	int rounds;
	if (!(input >> rounds >> std::ws)) fail("input", "want the number of rounds on the first line");
	std::vector<std::string> sources, lines;
	for (std::string line; std::getline(input, line) && line != "---";) sources.push_back(line);
	for (std::string line; std::getline(input, line);) lines.push_back(line);
	uint32_t sum = 0;
	std::string report;
	for (; rounds > 0; rounds--) {
		// A round stands for a whole run of a tool such as sed, so it compiles its rules.
		std::vector<Rule> rules;
		for (const std::string &source : sources) rules.push_back(parse_rule(source));
		report.clear();
		for (std::string line : lines) {
			for (char &c : line)
				if (c == '#') c = '0' + next_random() % 10;
			for (const Rule &rule : rules) apply(rule, line, report);
			report += line + "\n";
		}
		sum = digest(sum, report.data(), report.size());
	}
	printf("%s%08x\n", report.c_str(), sum);
}
