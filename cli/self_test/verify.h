/* kickdrift verify. */
#ifndef CLI_SELF_TEST_VERIFY_H
#define CLI_SELF_TEST_VERIFY_H

int command_verify(int argc, char **argv);

#endif
