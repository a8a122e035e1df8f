package main

func Example() {
	main()
	// Output:
	// a: news.example, DEU, from 0.4
	// line 2: imp[0].banner.w: invalid JSON: want a key in double quotes, found a trailing comma before '}' (offset 45)
	// c: nothing to sell in 80 ms
}
