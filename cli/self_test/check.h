/* kickdrift check. */
#ifndef CLI_SELF_TEST_CHECK_H
#define CLI_SELF_TEST_CHECK_H

int command_check(int argc, char **argv);

#endif
