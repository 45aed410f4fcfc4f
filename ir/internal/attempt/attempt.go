// Package attempt lets a front end report a fault from any depth, by panicking with it.
package attempt

// Catch runs work, and returns the *E with which it panics, or nil. Any other panic goes on.
func Catch[E any](work func()) (fault *E) {
	defer func() {
		cause := recover()
		if fault, _ = cause.(*E); fault == nil && cause != nil {
			panic(cause)
		}
	}()
	work()
	return nil
}
