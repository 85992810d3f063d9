package callbluff;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Loads the program's classes anew for one run, so that their static fields start afresh. */
final class ProgramLoader extends ClassLoader {
    /** Members for which Server has its own. */
    private static final Pattern REDIRECTED =
            Pattern.compile("java/lang/System\\.exit|java/io/FileDescriptor\\.(in|out|err)");

    /** Members whose effect could outlast a run. */
    private static final Pattern CHANGES_JVM = Pattern.compile(String.join("|",
            "java/lang/System\\.(setSecurityManager|load.*)",
            "java/lang/Runtime\\.(addShutdownHook|exec|load.*)",
            "java/lang/(ProcessBuilder|IO)\\..*",
            ".*\\.(getSystemClassLoader|deleteOnExit)",
            "java/util/TimeZone\\.setDefault",
            "java/util/logging/.*|sun/.*"));

    private static final Map<String, ClassFile> FILES = new ConcurrentHashMap<>();

    /** Whether a class that it has loaded refers to anything in CHANGES_JVM. */
    volatile boolean changesJvm;

    ProgramLoader() {
        super(getSystemClassLoader().getParent());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        // Asking the JDK first would throw for each of the program's classes on every run.
        if (!FILES.containsKey(name)) return super.loadClass(name, resolve);
        synchronized (this) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        // Kotlin's library keeps nothing of a run, and is too large to load each time.
        if (name.startsWith("kotlin.") || name.equals(Server.class.getName())) {
            return getSystemClassLoader().loadClass(name);
        }
        ClassFile file = FILES.get(name);
        if (file == null) FILES.put(name, file = read(name));
        if (file.changesJvm) changesJvm = true;
        return defineClass(name, file.bytes, 0, file.bytes.length);
    }

    private static ClassFile read(String name) throws ClassNotFoundException {
        try (InputStream stream = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
            if (stream == null) throw new ClassNotFoundException(name);
            return new ClassFile(stream.readAllBytes());
        } catch (IOException error) {
            throw new ClassNotFoundException(name, error);
        }
    }

    /** A class whose constant pool names Server as the owner of the members in REDIRECTED. */
    private static final class ClassFile {
        private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10;
        /** The size of each kind of constant but UTF8, after its tag. */
        private static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        private static final int COUNT_OFFSET = 8;

        final byte[] bytes;
        boolean changesJvm;
        private final ByteBuffer file;
        /** Where the body of each constant starts. */
        private final int[] offsets;

        ClassFile(byte[] original) throws IOException {
            file = ByteBuffer.wrap(original);
            int count = file.getChar(COUNT_OFFSET), end = COUNT_OFFSET + 2;
            offsets = new int[count];
            for (int index = 1; index < count; index++) {
                int tag = file.get(end++);
                offsets[index] = end;
                end += tag == UTF8 ? 2 + file.getChar(end) : SIZES[tag];
                if (tag == LONG || tag == DOUBLE) index++;
            }
            for (int offset : offsets) {
                if (offset == 0 || (file.get(offset - 1) != FIELD && file.get(offset - 1) != METHOD)) continue;
                String member = nameAt(offset) + "." + nameAt(offset + 2);
                if (REDIRECTED.matcher(member).matches()) file.putChar(offset, (char) (count + 1));
                if (CHANGES_JVM.matcher(member).matches()) changesJvm = true;
            }
            file.putChar(COUNT_OFFSET, (char) (count + 2));

            ByteArrayOutputStream rewritten = new ByteArrayOutputStream();
            DataOutputStream output = new DataOutputStream(rewritten);
            output.write(original, 0, end);
            output.writeByte(UTF8);
            output.writeUTF("callbluff/Server");
            output.writeByte(CLASS);
            output.writeChar(count);
            output.write(original, end, original.length - end);
            bytes = rewritten.toByteArray();
        }

        /** The name of the class or member whose index is stored at this offset. */
        private String nameAt(int offset) throws IOException {
            int text = offsets[file.getChar(offsets[file.getChar(offset)])];
            return new DataInputStream(new ByteArrayInputStream(file.array(), text, file.limit())).readUTF();
        }
    }
}
