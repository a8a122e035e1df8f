package main

func Example() {
	main()
	// Output:
	// /news/top 4711
	// {"id":"r1","imp":[{"id":"1","ext":{"gpid":"/news/top","skadn":{"version":"4.0"}}}]}
}
