package saved

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tracesched/tracesched/internal/result"
)

// joinShards sorts the lines of each split study by their shards, and makes those
// of a complete one look as if it had not been split. It returns a note for each other.
func joinShards(lines []line) (notes []string) {
	var studies []result.ShardID // with no index
	places := map[result.ShardID][]int{}
	for i := range lines {
		if study, err := result.ParseShardID(lines[i].Text(result.Shard)); err == nil {
			lines[i].shard = study.Index
			if study.Index = 0; places[study] == nil {
				studies = append(studies, study)
			}
			places[study] = append(places[study], i)
		}
	}
	for _, study := range studies {
		var own []line
		present := map[int]bool{}
		for _, at := range places[study] {
			own, present[lines[at].shard] = append(own, lines[at]), true
		}
		slices.SortStableFunc(own, func(a, b line) int { return cmp.Compare(a.shard, b.shard) })
		for i, at := range places[study] {
			if lines[at] = own[i]; len(present) == study.Of {
				lines[at].SetText(result.Shard, "")
			}
		}
		if len(present) < study.Of {
			notes = append(notes, missingNote(study, present, own[0].place))
		}
	}
	return notes
}

func missingNote(study result.ShardID, present map[int]bool, place string) string {
	const most = 20
	var missing []string
	for shard := 1; shard <= study.Of && len(missing) < most; shard++ {
		if !present[shard] {
			missing = append(missing, strconv.Itoa(shard)+"/"+strconv.Itoa(study.Of))
		}
	}
	if more := study.Of - len(present) - len(missing); more > 0 {
		missing = append(missing, fmt.Sprintf("and %d more", more))
	}
	return fmt.Sprintf("Incomplete: the study of %s is missing shard %s.", place[:strings.LastIndex(place, ":")], strings.Join(missing, ", "))
}

// shardWarnings speak of a column that is damaged, or the user's own from a study split by hand.
func shardWarnings(lines []line) []string {
	for _, l := range lines {
		if !l.Has(result.Shard) {
			continue
		}
		if _, err := result.ParseShardID(l.Text(result.Shard)); err != nil {
			return []string{fmt.Sprintf("%s: shard is %.40q, not as -shard writes it, so a missing part would go unseen", l.place, l.Text(result.Shard))}
		}
	}
	return nil
}
