package contest;

public class Main {
    public static void main(String[] arguments) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        for (int line = 0; line < 5; line++) in.next();
        System.out.println("F");
        System.out.println(in.nextInt() == 1 ? ".." : ".X");
    }
}
