// Starts a program's own Main, and reports an uncaught exception in any thread to the judge.
using System;
using System.IO;
using System.Linq;
using System.Reflection;

static class OjudgeHook {
    static int Main(string[] arguments) {
        string reportFile = Environment.GetEnvironmentVariable("HOME") + "/.ojudge-crash";
        AppDomain.CurrentDomain.UnhandledException += (sender, failure) => {
            Exception error = ((Exception) failure.ExceptionObject).GetBaseException();
            bool isBug = error is NullReferenceException || error is OutOfMemoryException;
            File.AppendAllText(reportFile, isBug ? "bug\n" : "exception\n");
        };
        const BindingFlags anyStatic = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
        MethodInfo main = typeof(OjudgeHook).Assembly.GetTypes()
            .Where(type => type != typeof(OjudgeHook))
            .SelectMany(type => type.GetMethods(anyStatic))
            .First(IsEntryPoint);
        object result = main.Invoke(null, main.GetParameters().Length == 0 ? null : new object[] { arguments });
        return result is int ? (int) result : Environment.ExitCode;
    }

    static bool IsEntryPoint(MethodInfo method) {
        return method.Name == "Main"
            && method.GetParameters().All(parameter => parameter.ParameterType == typeof(string[]));
    }
}
