package tiger

import (
	"fmt"

	"github.com/tracesched/tracesched/ir/frame"
)

// whyInFrame says why v cannot be a temp, or nothing if it can. Tiger has no
// function values, so an owner never runs while an inner function of the same
// activation does: a lifted copy goes stale only if an inner function assigns.
func whyInFrame(v *variable, mode frame.Nonlocal) string {
	switch {
	case v.innerAssigner != nil:
		return "assigned by " + v.innerAssigner.text
	case len(v.innerUsers) > 0 && mode != frame.LambdaLift:
		return "read by " + v.innerUsers[0].text
	}
	return ""
}

// linkFollowers gives, for each function whose static link an inner function
// follows, the first one that does.
func linkFollowers(functions []*function) map[*function]*function {
	followers := map[*function]*function{}
	reach := func(from, frameOf *function) {
		for between := from.parent; between != nil && between.depth > frameOf.depth; between = between.parent {
			if followers[between] == nil {
				followers[between] = from
			}
		}
	}
	for _, f := range functions {
		for _, v := range f.variables {
			for _, user := range v.innerUsers {
				reach(user, f)
			}
		}
		for _, callee := range f.calls {
			reach(f, callee.parent)
		}
	}
	return followers
}

// liftedVariables gives the outer variables that each function needs, for
// itself or for one that it calls. The need spreads from callees to callers,
// and stops at the owner.
func liftedVariables(functions []*function) map[*function][]*variable {
	callers := map[*function][]*function{}
	for _, f := range functions {
		for _, callee := range f.calls {
			callers[callee] = append(callers[callee], f)
		}
	}
	lifted, arguments := map[*function][]*variable{}, 0
	for _, owner := range functions {
		for _, v := range owner.variables {
			for needy := append([]*function(nil), v.innerUsers...); len(needy) > 0; needy = needy[1:] {
				f := needy[0]
				if has := lifted[f]; f == owner || len(has) > 0 && has[len(has)-1] == v {
					continue
				}
				lifted[f], needy = append(lifted[f], v), append(needy, callers[f]...)
				if arguments += 1 + len(callers[f]); arguments > maxLiftedArguments {
					fail(v, fmt.Sprintf("lambda lifting would add more than the limit of %d arguments", maxLiftedArguments))
				}
			}
		}
	}
	return lifted
}
