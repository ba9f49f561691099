/* The chance to win under the classic rules, by the recurrence on three rolling rows. */
#include <stdlib.h>

double win(int attackers, int defenders) {
    const double beat_one[] = {0, 15. / 36, 125. / 216, 855. / 1296}; /* by attack dice */
    const double lone = 55. / 216;                                     /* one die beats two */
    const double two_pairs[][3] = {{295. / 1296, 420. / 1296, 581. / 1296},
                                   {2890. / 7776, 2611. / 7776, 2275. / 7776}};
    double *rows = calloc(3 * (size_t)(defenders + 1), sizeof *rows);
    for (int a = 1; a <= attackers; ++a) {
        double *restrict now = rows + a % 3 * (defenders + 1);
        const double *restrict one_less = rows + (a + 2) % 3 * (defenders + 1);
        const double *restrict two_less = rows + (a + 1) % 3 * (defenders + 1);
        const double p = beat_one[a < 3 ? a : 3];
        now[0] = 1;
        now[1] = p + (1 - p) * one_less[1];
        if (a == 1) {
            for (int d = 2; d <= defenders; ++d) now[d] = lone * now[d - 1];
            continue;
        }
        const double both = two_pairs[a > 2][0], split = two_pairs[a > 2][1], neither = two_pairs[a > 2][2];
        for (int d = 2; d <= defenders; ++d)
            now[d] = both * now[d - 2] + (split * one_less[d - 1] + neither * two_less[d]);
    }
    const double result = rows[attackers % 3 * (defenders + 1) + defenders];
    free(rows);
    return result;
}
