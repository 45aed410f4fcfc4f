//go:build linux

package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"gonum.org/v1/gonum/stat"
)

const legend = `
Wall seconds of whole processes on the ref input, best of %d.
run, wazero  "experiment run", and wazero's interpreter
compare      one experiment that trains, then measures %[2]d schedulers on a 32K:8:64 cache
cachegrind   %[2]d runs of the native build, one after another
ready        "experiment run" up to the program's first step
peak MB      the largest resident set of compare, in any round
`

func printTable(w io.Writer, programs []*program, rounds int) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "program\trun\twazero\tratio\tcompare\tcachegrind\tratio\tmodule kB\tready\tpeak MB\t")
	var toWazero, toCachegrind []float64
	for i, p := range programs {
		run, wazero := p.run.best.Seconds(), p.wazero.best.Seconds()
		compare, cachegrind := p.compare.best.Seconds(), p.cachegrind.best.Seconds()
		toWazero, toCachegrind = append(toWazero, run/wazero), append(toCachegrind, compare/cachegrind)
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.3f\t%.2f\t%.2f\t%.3f\t%.0f\t%.2f\t%.0f\t\n",
			p.name, run, wazero, toWazero[i], compare, cachegrind, toCachegrind[i],
			float64(p.moduleBytes)/1e3, p.ready.best.Seconds(), float64(p.compare.peakBytes)/1e6)
	}
	fmt.Fprintf(table, "geomean\t\t\t%.3f\t\t\t%.3f\t\t\t\t\n", stat.GeometricMean(toWazero, nil), stat.GeometricMean(toCachegrind, nil))
	if err := table.Flush(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, legend, rounds, len(schedulers))
	return err
}
