import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Scanner;

/** Plays the sample board of bluff, and misbehaves in the way that the variable ACT names. */
public class Zoo {
    static int dive(int depth) {
        return depth == 0 ? 0 : dive(depth - 1) + 1;
    }

    public static void main(String[] arguments) throws Exception {
        Scanner in = new Scanner(System.in);
        for (int value = 0; value < 5; value++) in.next();
        switch (System.getenv("ACT")) {
            case "never-flushes":
                new PrintWriter(System.out).println("F");
                in.next();
                break;
            case "reader-thread":
                Thread reader = new Thread(in::hasNext);
                reader.setDaemon(true);
                reader.start();
                Thread.sleep(800);
                break;
            case "endless-allocation":
                for (ArrayList<int[]> kept = new ArrayList<>(); ; ) kept.add(new int[1 << 16]);
            case "steady":
                java.util.Arrays.fill(new byte[12 << 20], (byte) 1);
                break;
            case "deep-recursion":
                dive(100_000);
                break;
            case "endless-recursion":
                dive(-1);
                break;
            case "overflows-in-thread":
                new Thread(null, () -> dive(-1), "solver", 1 << 20).start();
                return;
            default:
                throw new IllegalStateException("as asked");
        }
        System.out.println("..\nX.");
    }
}
