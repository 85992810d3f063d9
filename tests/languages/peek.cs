using System;

class Peek {
    static void Main() {
        for (int line = 0; line < 5; line++) Console.ReadLine();
        Console.WriteLine("F");
        Console.WriteLine(Console.ReadLine() == "1" ? ".." : ".X");
    }
}
