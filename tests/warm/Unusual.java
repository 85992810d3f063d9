import java.io.*;
import java.nio.file.*;
import java.util.*;

/** Maps a board of one square, in the unusual way that the variable ACT names. */
public class Unusual {
    static int runs;

    static int dive(int depth) {
        return depth == 0 ? 0 : dive(depth - 1) + 1;
    }

    static class Table {
        static long[] values = new long[13 << 20];
    }

    /** Apart from the rest, because merely loading such a class makes a run the JVM's last. */
    static class Lasting {
        static void addHook() {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(".")));
        }
    }

    public static void main(String[] arguments) throws Exception {
        boolean isWarm = Unusual.class.getClassLoader().getName() == null;
        String line = (isWarm ? "warm " : "cold ") + ProcessHandle.current().pid() + "\n";
        Files.writeString(Path.of(System.getenv("LOG")), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        // Each run must find all of this as new.
        if (++runs != 1 || arguments.length != 0 || System.getProperty("ran") != null
                || Thread.getDefaultUncaughtExceptionHandler() != null
                || !String.format("%.1f", 0.5).equals("0.5") || !Thread.currentThread().getName().equals("main")) {
            throw new IllegalStateException();
        }
        Locale.setDefault(Locale.GERMANY);
        String act = System.getenv("ACT");
        InputStream in = act.equals("descriptors") ? new FileInputStream(FileDescriptor.in) : System.in;
        if (in.read() != '1') throw new IllegalStateException();

        switch (act) {
            case "closes":
                try (PrintWriter out = new PrintWriter(System.out)) {
                    out.println(".");
                }
                System.setOut(null);
                in.close();
                break;
            case "descriptors":
                try (OutputStream out = new FileOutputStream(FileDescriptor.out)) {
                    out.write(".\n".getBytes());
                }
                in.close();
                break;
            case "exit":
                try {
                    System.out.println(".");
                    System.exit(0);
                } finally {
                    System.out.println("never printed");
                }
                break;
            case "big-stack":
                new Thread(null, () -> {
                    dive(200_000);
                    System.out.println(".");
                }, "solver", 1 << 26).start();
                break;
            case "exit-in-thread":
                new Thread(() -> {
                    System.out.println(".");
                    System.exit(0);
                }).start();
                break;
            case "property":
                System.getProperties().put("ran", "yes");
                System.out.println(".");
                break;
            case "handler":
                Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {
                    System.out.println(".");
                    System.exit(0);
                });
                throw new ArithmeticException();
            case "table":
                System.out.println(Table.values[0]++ == 0 ? "." : "X");
                break;
            case "hook":
                Lasting.addHook();
                break;
            case "daemon":
                new Timer(true);
                System.out.println(".");
                break;
            case "halt":
                System.out.println(".");
                Runtime.getRuntime().halt(0);
                break;
            case "unflushed":
                new PrintWriter(System.out).println(".");
                break;
            default:
                throw new IllegalStateException("as asked");
        }
    }
}
