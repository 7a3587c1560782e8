/* The border with web/kickdrift/module.js. */
#pragma once

#define EXPORT(name) __attribute__((export_name(#name)))
#define IMPORT(name) __attribute__((import_module("kickdrift"), import_name(name)))

/* A function with more than one result gives them one by one, so JavaScript needs no struct's layout. */
IMPORT("text") void give_text(const char *text);
IMPORT("number") void give_number(double number);
/* JavaScript knows the fewest digits of a number. Gives their length. */
IMPORT("shortest") int spell_shortest(char *text, double number);
