package bench_test

import (
	"fmt"
	"regexp"
	"strings"
)

func init() { oracles["regex"] = regexOracle }

func regexOracle(input string) string {
	text, patterns, _ := strings.Cut(strings.TrimSuffix(input, "\n"), "\n\n")
	var out strings.Builder
	for pattern := range strings.SplitSeq(patterns, "\n") {
		re, err := regexp.Compile(pattern)
		if err != nil {
			out.WriteString("malformed\n")
			continue
		}
		re.Longest()
		var bounds []int64
		longest := ""
		for line := range strings.SplitSeq(text, "\n") {
			if at := re.FindStringIndex(line); at != nil {
				bounds = append(bounds, int64(at[0]), int64(at[1]))
				if at[1]-at[0] > len(longest) {
					longest = line[at[0]:at[1]]
				}
			}
		}
		fmt.Fprintf(&out, "lines %d checksum %d longest <%s>\n", len(bounds)/2, checksum(bounds), longest)
	}
	return out.String()
}
