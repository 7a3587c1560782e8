/* Draws a .png, .svg or .gif file with gnuplot. An existing picture is replaced only by a complete one. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Whether each plot of the script becomes a frame of the file. */
bool gnuplot_animates(const char *path);
/* Finds out, before any work is done, whether the name fits, the file can be written and gnuplot runs. */
bool gnuplot_check(const char *path);
/* A script to print commands and data to, with the terminal set and enhanced text off. NULL on failure. */
FILE *gnuplot_begin(const char *path, int width, int height);
/* Prints a string literal in which users' text stays text. It is for labels, never for a file name. */
void gnuplot_quote(FILE *script, const char *path, const char *text);
/* Runs the script and closes it. */
bool gnuplot_finish(FILE *script, const char *path);
