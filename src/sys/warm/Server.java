package callbluff;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/**
 * The warm server for the JVM, which cannot fork. Its arguments are its native library and the
 * program's main class. Each run gets new classes, streams and a new main thread.
 *
 * <p>A run that leaves anything behind ends the JVM with its own status, just as it would cold.
 */
public final class Server {
    /** How long a run's threads have to unwind after it has called exit. */
    private static final long UNWIND_MILLIS = 200;
    /** Left alone, the static arrays of earlier runs would pile up until the heap is full. */
    private static final long MAX_GARBAGE_BYTES = 16 << 20;

    /** The program's classes see these in place of FileDescriptor's, which cannot be reopened. */
    public static FileDescriptor in, out, err;

    private static Thread serverThread;
    private static List<Thread> jvmThreads;
    private static ProgramLoader loader;
    private static volatile boolean hasExited, hasThrownError;
    private static volatile int status;

    private static final ThreadGroup GROUP = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            if (hasExited) return;
            // A lack of heap or stack can leave one of the JDK's classes broken for good.
            if (thrown instanceof VirtualMachineError) hasThrownError = true;
            super.uncaughtException(thread, thrown);
        }
    };

    private static native void greet();

    /** Puts the next run's streams in place, and returns the length of its request. */
    private static native int receive();

    private static native byte requestByte(int index);

    private static native void detachStreams();

    private static native void reportExit(int status);

    private static native void setNumber(FileDescriptor descriptor, int number);

    public static void main(String[] arguments) throws Exception {
        System.load(arguments[0]);
        String mainClass = arguments[1];
        // A program with any other kind of main method fails here, and so starts cold.
        mainMethod(new ProgramLoader(), mainClass);
        serverThread = Thread.currentThread();
        jvmThreads = allThreads();
        Locale locale = Locale.getDefault();
        Locale display = Locale.getDefault(Locale.Category.DISPLAY);
        Locale format = Locale.getDefault(Locale.Category.FORMAT);
        Properties properties = System.getProperties();
        greet();
        while (true) {
            System.setProperties((Properties) properties.clone());
            run(mainClass, receiveArguments());
            Locale.setDefault(locale);
            Locale.setDefault(Locale.Category.DISPLAY, display);
            Locale.setDefault(Locale.Category.FORMAT, format);
            Thread.setDefaultUncaughtExceptionHandler(null);
            detachStreams();
            reportExit(status);
        }
    }

    /** The program's classes call this in place of System.exit. */
    public static void exit(int requested) {
        if (loader.changesJvm) System.exit(requested);
        synchronized (Server.class) {
            if (!hasExited) {
                // Whatever a finally block prints from now on would never be printed cold.
                detachStreams();
                status = requested;
                serverThread.interrupt();
                hasExited = true;
            }
        }
        throw new Error("exit", null, false, false) {};
    }

    private static String[] receiveArguments() {
        List<String> arguments = new ArrayList<>();
        ByteArrayOutputStream argument = new ByteArrayOutputStream();
        for (int index = 1, length = receive(); index < length; index++) {
            if (requestByte(index) != 0) {
                argument.write(requestByte(index));
            } else {
                arguments.add(argument.toString());
                argument.reset();
            }
        }
        return arguments.toArray(new String[0]);
    }

    private static void run(String mainClass, String[] arguments) throws Exception {
        System.setIn(new BufferedInputStream(new FileInputStream(in = descriptor(0))));
        System.setOut(printStream(out = descriptor(1)));
        System.setErr(printStream(err = descriptor(2)));
        status = 0;
        hasExited = false;
        loader = new ProgramLoader();
        Runtime runtime = Runtime.getRuntime();
        if (runtime.totalMemory() - runtime.freeMemory() > MAX_GARBAGE_BYTES) runtime.gc();
        Method main = mainMethod(loader, mainClass);
        Thread thread = new Thread(GROUP, () -> callMain(main, arguments), "main");
        thread.setContextClassLoader(loader);
        thread.start();
        awaitEnd();
        if (hasExited) {
            for (Thread left : programThreads()) left.join(UNWIND_MILLIS);
        }
        if (loader.changesJvm || hasThrownError || !programThreads().isEmpty()) {
            System.exit(status);
        }
    }

    private static void callMain(Method main, String[] arguments) {
        try {
            main.invoke(null, (Object) arguments);
        } catch (Throwable thrown) {
            synchronized (Server.class) {
                if (hasExited) return;
                status = 1;
            }
            Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
            Thread self = Thread.currentThread();
            self.getUncaughtExceptionHandler().uncaughtException(self, cause);
        }
    }

    /** Waits until the program has called exit, or has only daemon threads left. */
    private static void awaitEnd() {
        try {
            for (boolean isRunning = true; isRunning; ) {
                isRunning = false;
                for (Thread thread : programThreads()) {
                    if (thread.isDaemon()) continue;
                    isRunning = true;
                    thread.join();
                }
            }
        } catch (InterruptedException byExit) {
            // The program's threads may still be unwinding.
        }
        synchronized (Server.class) {
            Thread.interrupted();
        }
    }

    private static Method mainMethod(ClassLoader loader, String name) throws Exception {
        Method main = Class.forName(name, false, loader).getMethod("main", String[].class);
        if (!Modifier.isStatic(main.getModifiers()) || main.getReturnType() != void.class) {
            throw new NoSuchMethodException("main");
        }
        main.setAccessible(true);
        return main;
    }

    private static List<Thread> programThreads() {
        List<Thread> threads = allThreads();
        threads.removeAll(jvmThreads);
        return threads;
    }

    private static List<Thread> allThreads() {
        ThreadGroup root = GROUP.getParent().getParent();
        for (int room = 32; ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = root.enumerate(threads);
            if (count < room) return new ArrayList<>(Arrays.asList(threads).subList(0, count));
        }
    }

    private static FileDescriptor descriptor(int number) {
        FileDescriptor descriptor = new FileDescriptor();
        setNumber(descriptor, number);
        return descriptor;
    }

    private static PrintStream printStream(FileDescriptor descriptor) throws IOException {
        String encoding = System.getProperty("stdout.encoding", Charset.defaultCharset().name());
        return new PrintStream(new BufferedOutputStream(new FileOutputStream(descriptor)), true, encoding);
    }
}
