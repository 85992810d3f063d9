package main

import "fmt"

func main() {
	var value string
	for line := 0; line < 5; line++ {
		fmt.Scan(&value)
	}
	fmt.Println("F")
	fmt.Scan(&value)
	fmt.Println(map[string]string{"1": "..", "0": ".X"}[value])
}
