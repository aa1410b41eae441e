/* For readers that must know something of what is to come before they take anything. */
#pragma once
#include "ingest/records.h"

/* The first key of the object that the input goes on with, else no text. Nothing is taken. */
TmText tm_first_key(const TmRecords *records);

/* A second input from the start of `entry`. NULL if it can be read only once, like a pipe. */
TmInput *tm_open_again(const TmEntry *entry);

/* After tm_records_enter(): passes over the records without parsing them. */
void tm_skip_records(TmRecords *records);
