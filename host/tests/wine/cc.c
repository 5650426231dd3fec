/* The C compiler of tests that run under Wine: it hands its arguments to MinGW on the Linux side.
 * Wine can start a Linux program but not wait for it, so the answer comes back in files. */
#include <stdio.h>
#include <windows.h>

int main(void) {
  /* The arguments are a name for the answer, this program's path, and then the compiler's. */
  static const char script[] = "answer=$0; shift; set -- \\\"${@//\\\\//}\\\"; "
                               "x86_64-w64-mingw32-gcc \\\"${@/#C:/$WINEPREFIX/drive_c}\\\" "
                               "2>$answer.log; "
                               "echo $? >$answer.tmp; mv $answer.tmp $answer";
  static char line[32768];
  char answer[32], log[40];
  snprintf(answer, sizeof answer, "cc-%lu", GetCurrentProcessId());
  snprintf(log, sizeof log, "%s.log", answer);
  snprintf(line, sizeof line, "bash -c \"%s\" %s %s", script, answer, GetCommandLineA());
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION started;
  if (!CreateProcessA("Z:\\bin\\bash", line, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &started)) {
    fprintf(stderr, "cannot start bash: error %lu\n", GetLastError());
    return 1;
  }

  int status = 1;
  FILE *file = NULL;
  for (int waits = 0; waits < 30000 && (file = fopen(answer, "r")) == NULL; waits++) {
    Sleep(20);
  }
  if (file != NULL) {
    status = fgetc(file) != '0';
    fclose(file);
  }
  if ((file = fopen(log, "r")) != NULL) {
    while (fgets(line, sizeof line, file) != NULL) {
      fputs(line, stderr);
    }
    fclose(file);
  }
  remove(answer);
  remove(log);
  return status;
}
