// Reads {"rounds": N, "steps": [...], "documents": [...]}. In each round every
// document goes through every step. Prints a checksum and the final documents.
#include <nlohmann/json.hpp>

#include "driver.h"

using nlohmann::json;

static uint32_t sum;

// noted returns a string, since libc++ has no char_traits to read a vector of bytes with.
template <class Bytes> static std::string noted(const Bytes &bytes) {
	sum = digest(sum, bytes.data(), bytes.size());
	return {bytes.begin(), bytes.end()};
}

// mutate changes about one value in four, so that no two rounds are alike.
static void mutate(json &value) {
	if (value.is_structured()) {
		for (json &child : value) mutate(child);
		if (value.is_array() && value.size() > 1) std::swap(value[0], value[next_random() % value.size()]);
		return;
	}
	if (next_random() % 4) return;
	if (value.is_boolean()) {
		value = !value.get<bool>();
	} else if (value.is_number_float()) {
		value = value.get<double>() * (900 + next_random() % 201) / 1000;
	} else if (value.is_number()) {
		value = value.get<int64_t>() ^ (next_random() % 512);
	} else if (value.is_string()) {
		std::string text = value;
		value = text.substr(0, text.find('#')) + "#" + std::to_string(next_random() % 100);
	}
}

static json run_step(const std::string &step, const json &document) {
	if (step == "compact") return json::parse(noted(document.dump()));
	if (step == "pretty") return json::parse(noted(document.dump(2)));
	if (step == "ascii") return json::parse(noted(document.dump(-1, ' ', true)));
	if (step == "cbor") return json::from_cbor(noted(json::to_cbor(document)));
	if (step == "msgpack") return json::from_msgpack(noted(json::to_msgpack(document)));
	if (step == "ubjson") return json::from_ubjson(noted(json::to_ubjson(document, true)));
	if (step == "bson") return json::from_bson(noted(json::to_bson({{"root", document}})))["root"];
	if (step == "flatten") return document.flatten().unflatten();
	json changed = document;
	mutate(changed);
	if (step == "mutate") return changed;
	if (step == "patch") return document.patch(json::diff(document, changed));
	if (step != "merge") fail(step.c_str(), "no such step");
	json merged = document;
	merged.merge_patch(changed);
	return merged;
}

int main() {
	json job = json::parse(read_input(), nullptr, false);
	if (!job.is_object() || !job["rounds"].is_number() || !job["steps"].is_array() || !job["documents"].is_array())
		fail("input", "want a JSON object with rounds, steps and documents");
	json &documents = job["documents"];
	for (int rounds = job["rounds"]; rounds > 0; rounds--)
		for (json &document : documents)
			for (const json &step : job["steps"]) document = run_step(step.get<std::string>(), document);
	printf("%08x\n", sum);
	for (const json &document : documents) puts(document.dump().c_str());
}
