package bench_test

import (
	"math/big"
	"slices"
)

// isPrime is exact: ProbablyPrime makes no mistake below 2^64.
func isPrime(n int64) bool { return big.NewInt(n).ProbablyPrime(0) }

func sieveOracle(input string) string {
	t := newTask(input)
	limit := t.read()
	primes := []int64{2}
	var twins, widest int64
	for n := int64(3); n < limit; n += 2 {
		if isPrime(n) {
			gap := n - primes[len(primes)-1]
			if gap == 2 {
				twins++
			}
			widest = max(widest, gap)
			primes = append(primes, n)
		}
	}
	var ranks, splits []int64
	for range t.read() {
		rank, _ := slices.BinarySearch(primes, t.random(limit))
		ranks = append(ranks, int64(rank))
	}
	for range t.read() {
		even := 2 * (t.random(limit/2-2) + 2)
		least := slices.IndexFunc(primes, func(p int64) bool { return isPrime(even - p) })
		splits = append(splits, primes[least])
	}
	t.showCount("primes", len(primes))
	t.show("twins", twins)
	t.show("gap", widest)
	t.show("ranks", checksum(ranks))
	t.show("goldbach", checksum(splits))
	return t.String()
}

// factorOracle uses trial division alone.
func factorOracle(input string) string {
	t := newTask(input)
	for count := t.read(); count > 0; count = t.read() {
		low, span := t.read(), t.read()
		var factors []int64
		primes := 0
		for range count {
			n := low + t.random(span)
			if isPrime(n) {
				primes++
			}
			for d := int64(2); d*d <= n; d++ {
				for ; n%d == 0; n /= d {
					factors = append(factors, d)
				}
			}
			if n > 1 {
				factors = append(factors, n)
			}
		}
		t.showCount("primes", primes)
		t.showCount("factors", len(factors))
		t.show("checksum", checksum(factors))
	}
	return t.String()
}

// matrixOracle multiplies one factor at a time, and takes the determinant over
// the rationals before it reduces it.
func matrixOracle(input string) string {
	t := newTask(input)
	for n := t.read(); n > 0; n = t.read() {
		prime, exponent, density := t.read(), t.read(), t.read()
		a := make([]int64, n*n)
		for i := range a {
			if t.random(100) < density {
				a[i] = t.random(prime)
			}
		}
		power := a
		for range exponent - 1 {
			product := make([]int64, n*n)
			for i := range n * n {
				for k := range n {
					product[i] = (product[i] + power[i-i%n+k]*a[k*n+i%n]) % prime
				}
			}
			power = product
		}
		var trace int64
		for i := range n {
			trace += power[i*n+i]
		}
		t.show("trace", trace%prime)
		t.show("checksum", checksum(power))
		t.show("determinant", new(big.Int).Mod(exactDeterminant(a, int(n)), big.NewInt(prime)).Int64())
	}
	return t.String()
}

func exactDeterminant(entries []int64, n int) *big.Int {
	rows := make([][]*big.Rat, n)
	for i, v := range entries {
		rows[i/n] = append(rows[i/n], big.NewRat(v, 1))
	}
	product := big.NewRat(1, 1)
	for c := range n {
		at := slices.IndexFunc(rows, func(row []*big.Rat) bool { return row[c].Sign() != 0 })
		if at < 0 {
			return new(big.Int)
		}
		pivot := rows[at]
		rows = slices.Delete(rows, at, at+1)
		product.Mul(product, pivot[c])
		if at%2 == 1 {
			product.Neg(product)
		}
		for _, row := range rows {
			ratio := new(big.Rat).Quo(row[c], pivot[c])
			for j := c; j < n; j++ {
				row[j].Sub(row[j], new(big.Rat).Mul(ratio, pivot[j]))
			}
		}
	}
	return product.Num()
}
