import java.io.FileOutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** Starts the class that the first argument names, and reports an uncaught exception to the judge. */
public class OjudgeHook implements Thread.UncaughtExceptionHandler {
    private final Thread mainThread = Thread.currentThread();

    public static void main(String[] arguments) throws Throwable {
        Thread.setDefaultUncaughtExceptionHandler(new OjudgeHook());
        Class<?> program = Class.forName(arguments[0]);
        Method main = findMain(program, String[].class);
        Object[] parameters = {Arrays.copyOfRange(arguments, 1, arguments.length)};
        if (main == null) {
            main = findMain(program);
            parameters = new Object[0];
        }
        main.setAccessible(true);
        try {
            Object instance = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = program.getDeclaredConstructor();
                constructor.setAccessible(true);
                instance = constructor.newInstance();
            }
            main.invoke(instance, parameters);
        } catch (InvocationTargetException wrapper) {
            throw wrapper.getCause();
        }
    }

    private static Method findMain(Class<?> program, Class<?>... parameters) {
        try {
            return program.getDeclaredMethod("main", parameters);
        } catch (NoSuchMethodException absent) {
            return null;
        }
    }

    @Override
    public void uncaughtException(Thread thread, Throwable error) {
        try (FileOutputStream report = new FileOutputStream(System.getenv("HOME") + "/.ojudge-crash", true)) {
            report.write((thread == mainThread ? "exception\n" : "thread\n").getBytes());
        } catch (Throwable failure) {
            // Every protocol takes this code for a failure of a checker.
            Runtime.getRuntime().halt(3);
        }
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        error.printStackTrace();
    }
}
