/* commands.h: labcheck's commands. Each takes the words after its name, and returns the exit
 * status. */
#ifndef CLI_LABCHECK_COMMANDS_H
#define CLI_LABCHECK_COMMANDS_H

int command_grade(int count, char **words); /* its name is the lab's, and is the first word */
int command_run(int count, char **words);
int command_nvcc(int count, char **words);
/* What a program from `labcheck nvcc` calls: its own path, and then all of its argv. */
int command_start(int count, char **words);
int command_sass(int count, char **words);
int command_status(int count, char **words);
int command_explain(int count, char **words);
int command_questions(int count, char **words);
int command_drill(int count, char **words);
int command_rubric(int count, char **words);
int command_calibrate(int count, char **words);
int command_inspect(int count, char **words);
int command_doctor(int count, char **words);

#endif
