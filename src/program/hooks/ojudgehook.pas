{ Reports a runtime error to the judge. The error's number becomes the exit code, and that of a
  missing file is 2. }
unit OjudgeHook;

interface

implementation

uses BaseUnix;

var report: Text;

finalization
  if ErrorAddr <> nil then begin
    InOutRes := 0;
    Assign(report, StrPas(FpGetEnv(PChar('HOME'))) + '/.ojudge-crash');
    Rewrite(report);
    WriteLn(report, 'exception');
    Close(report);
  end;
end.
