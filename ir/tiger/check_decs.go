package tiger

import "fmt"

func (c *checker) declare(d dec) {
	switch v := d.variable; {
	case d.types != nil:
		c.declareTypes(d.types)
	case d.functions != nil:
		c.declareFunctions(d.functions)
	case v.typeName != nil:
		declared := c.types.find(*v.typeName, aType)
		c.require(declared, v.init, "the value of "+v.text)
		c.bindVariable(v, declared)
	default:
		inferred := c.typeOf(v.init)
		if inferred == nilType {
			fail(v, v.text+" starts as nil, so it needs a declared type")
		}
		c.bindVariable(v, inferred)
	}
}

func (c *checker) bindVariable(v *variable, t *typ) {
	v.typ, v.owner = t, c.current
	c.current.variables = append(c.current.variables, v)
	c.values.bind(v.text, binding{variable: v})
}

// distinctNames refuses a name that it has been given before.
type distinctNames map[string]bool

func (seen distinctNames) add(name token, where string) {
	if seen[name.text] {
		fail(name, fmt.Sprintf("%s is declared twice %s", name.text, where))
	}
	seen[name.text] = true
}

func (c *checker) declareTypes(batch []typeDec) {
	seen, made := distinctNames{}, make([]*typ, len(batch))
	for i, d := range batch {
		seen.add(d.token, "among adjacent types")
		made[i] = &typ{token: d.token, kind: d.kind}
		c.types.bind(d.text, made[i])
	}
	for i, d := range batch {
		if d.kind == aliasKind {
			made[i].element = c.types.find(d.of, aType)
		}
	}
	for _, t := range made {
		if t.kind == aliasKind {
			c.types.bind(t.text, resolveAlias(t, len(batch)))
		}
	}
	for i, d := range batch {
		if d.kind == arrayKind {
			made[i].element = c.types.find(d.of, aType)
		}
		seen, made[i].fieldIndex = distinctNames{}, map[string]int{}
		for index, f := range d.fields {
			seen.add(f.token, "in record "+d.text)
			made[i].fields, made[i].fieldIndex[f.text] = append(made[i].fields, field{f.text, c.types.find(*f.typeName, aType)}), index
		}
	}
}

// resolveAlias follows a chain of aliases, and shortens it for the next time. One longer than most is a cycle.
func resolveAlias(alias *typ, most int) *typ {
	actual := alias
	for ; actual.kind == aliasKind; actual = actual.element {
		if most--; most < 0 {
			fail(alias, "type "+alias.text+" leads to a cycle that passes through no record or array")
		}
	}
	for alias != actual {
		alias.element, alias = actual, alias.element
	}
	return actual
}

func (c *checker) declareFunctions(batch []*function) {
	outer, inLoop, seen := c.current, c.inLoop, distinctNames{}
	for _, f := range batch {
		seen.add(f.token, "among adjacent functions")
		if f.parent, f.depth, f.result = outer, outer.depth+1, noValue; f.depth > maxFunctionDepth {
			fail(f, fmt.Sprintf("functions nest deeper than the limit of %d", maxFunctionDepth))
		}
		if f.typeName != nil {
			f.result = c.types.find(*f.typeName, aType)
		}
		for _, param := range f.params {
			param.typ = c.types.find(*param.typeName, aType)
		}
		c.values.bind(f.text, binding{function: f})
	}
	for _, f := range batch {
		c.functions, c.current, c.inLoop = append(c.functions, f), f, false
		closeScope, seen := c.values.open(), distinctNames{}
		for _, param := range f.params {
			seen.add(param.token, "among the parameters of "+f.text)
			c.bindVariable(param, param.typ)
		}
		c.require(f.result, f.body, "the body of "+f.text)
		closeScope()
	}
	c.current, c.inLoop = outer, inLoop
}
