/* Tests on two-by-two tables of counts. */
#pragma once

/* The exact two-sided McNemar test, from the two kinds of discordant pair. It is 1 if there is no
 * such pair, and NAN for a negative count. */
double tm_mcnemar(double wins, double losses);

/* Mantel-Haenszel: does a first group have more events than a second, within strata such as cases?
 * Start from zero, and add each stratum. */
typedef struct {
    double excess;   /* the first group's events beyond those expected if groups do not matter */
    double variance; /* of `excess`, if they do not */
    unsigned strata; /* those that tell anything: they hold both groups and both outcomes */
} TmMantelHaenszel;

void tm_mantel_haenszel_add(TmMantelHaenszel *test, double first_events, double first_total,
                            double second_events, double second_total);

/* Standard normal if groups do not matter, and positive if the first has more events. There is no
 * continuity correction. It is 0 if no stratum tells anything. */
double tm_mantel_haenszel_z(const TmMantelHaenszel *test);
