// Makes one of the problem's calls in place of `main`. The submission may have classes with names
// such as `File`, so the library's classes are written in full.
public class ojudge_launcher {
    /** Drops what the submission prints while its classes are being initialised. */
    static class Output extends java.io.OutputStream {
        final java.io.OutputStream stdout = new java.io.FileOutputStream(java.io.FileDescriptor.out);
        volatile boolean isOn;

        @java.lang.Override
        public void write(int value) throws java.io.IOException {
            if (isOn) {
                stdout.write(value);
            }
        }

        @java.lang.Override
        public void write(byte[] bytes, int offset, int length) throws java.io.IOException {
            if (isOn) {
                stdout.write(bytes, offset, length);
            }
        }
    }

    public static void main(java.lang.String[] arguments) throws java.lang.Throwable {
        java.io.BufferedReader request = new java.io.BufferedReader(new java.io.FileReader(".ojudge-call"));
        java.lang.String token = request.readLine();
        int number = java.lang.Integer.parseInt(request.readLine());
        request.close();
        java.io.OutputStream report = new java.io.FileOutputStream(".ojudge-call");

        Output output = new Output();
        java.lang.System.setOut(new java.io.PrintStream(output, true, "UTF-8"));
        // A call may use `assert`.
        ojudge_launcher.class.getClassLoader().setDefaultAssertionStatus(true);
        switch (number) {
            /* CASES */
            default: break;
        }
        java.lang.System.out.flush();
        report.write(token.getBytes("UTF-8"));
        // Other threads and shutdown hooks are not part of the call, so they are not waited for.
        java.lang.Runtime.getRuntime().halt(0);
    }
}
