// Guest uses what the Go runtime needs of WASI. Its standard output is the same
// on any host; its standard error shows the clock and the random source.
package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

func main() {
	input, err := io.ReadAll(os.Stdin)
	counts := map[string]int{}
	for _, word := range strings.Fields(string(input)) {
		counts[word]++
	}
	fmt.Printf("%q %v %v %q\n", os.Args, counts, err, os.Environ())

	start, woken := time.Now(), make(chan int)
	for _, hours := range []int{3, 1, 2} {
		go func() {
			time.Sleep(time.Duration(hours) * time.Hour)
			woken <- hours
		}()
	}
	fmt.Println(<-woken, <-woken, <-woken, time.Since(start).Round(time.Hour))

	_, err = os.Open("main.go")
	fmt.Println("opened:", err == nil)

	for word := range counts {
		fmt.Fprint(os.Stderr, word, " ")
	}
	fmt.Fprintln(os.Stderr, time.Now().UTC(), rand.Text())
	os.Exit(7)
}
