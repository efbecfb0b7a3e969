%% redefinitions.mzn
include "nosets.mzn";

%% redefinitions-2.0.mzn
predicate bool_clause_reif(array[int] of var bool: as, array[int] of var bool: bs, var bool: b);
predicate array_int_maximum(var int: m, array[int] of var int: x);
predicate array_int_minimum(var int: m, array[int] of var int: x);

%% fzn_all_different_int.mzn
predicate fzn_all_different_int(array[int] of var int: x);

%% fzn_count_eq.mzn
predicate fzn_count_eq(array[int] of var int: x, var int: y, var int: c);

%% fzn_cumulative.mzn
predicate fzn_cumulative(array[int] of var int: s, array[int] of var int: d,
                         array[int] of var int: r, var int: b);

%% fzn_disjunctive.mzn
predicate fzn_disjunctive(array[int] of var int: s, array[int] of var int: d);

%% fzn_disjunctive_strict.mzn
include "fzn_disjunctive.mzn";
predicate fzn_disjunctive_strict(array[int] of var int: s, array[int] of var int: d) =
  fzn_disjunctive(s, d) /\
  forall(i, j in index_set(d) where i < j /\ (lb(d[i]) <= 0 \/ lb(d[j]) <= 0))(
    s[i] + d[i] <= s[j] \/ s[j] + d[j] <= s[i]);

%% quadrille.mzn
predicate quadrille_table(array[int] of var int: x, array[int] of int: rows);
predicate quadrille_regular(array[int] of var int: x, int: symbols, array[int] of int: rows,
                            int: start, array[int] of int: accepting);
predicate quadrille_circuit(array[int] of var int: x, int: first);
predicate quadrille_inverse(array[int] of var int: f, int: first_of_f,
                            array[int] of var int: g, int: first_of_g);
predicate quadrille_lex_less(array[int] of var int: x, array[int] of var int: y);
predicate quadrille_lex_lesseq(array[int] of var int: x, array[int] of var int: y);

%% fzn_table_int.mzn
include "quadrille.mzn";
predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: t) =
  if length(x) = 0 then true else quadrille_table(x, array1d(t)) endif;

%% fzn_table_bool.mzn
include "quadrille.mzn";
predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
  if length(x) = 0 then true else quadrille_table(x, array1d(t)) endif;

%% fzn_regular.mzn
include "quadrille.mzn";
predicate fzn_regular(array[int] of var int: x, int: Q, int: S, array[int, int] of int: d,
                      int: q0, set of int: F) =
  quadrille_regular(x, S, array1d(d), q0, [q | q in F]);

%% fzn_circuit.mzn
include "quadrille.mzn";
predicate fzn_circuit(array[int] of var int: x) =
  if length(x) < 2 then length(x) = 0 else quadrille_circuit(x, min(index_set(x))) endif;

%% fzn_inverse.mzn
include "quadrille.mzn";
predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  if length(f) = 0 \/ length(invf) = 0 then length(f) = length(invf)
  else quadrille_inverse(f, min(index_set(f)), invf, min(index_set(invf))) endif;

%% fzn_lex_less_int.mzn
include "quadrille.mzn";
predicate fzn_lex_less_int(array[int] of var int: x, array[int] of var int: y) =
  quadrille_lex_less(x, y);

%% fzn_lex_less_bool.mzn
include "quadrille.mzn";
predicate fzn_lex_less_bool(array[int] of var bool: x, array[int] of var bool: y) =
  quadrille_lex_less(x, y);

%% fzn_lex_lesseq_int.mzn
include "quadrille.mzn";
predicate fzn_lex_lesseq_int(array[int] of var int: x, array[int] of var int: y) =
  quadrille_lex_lesseq(x, y);

%% fzn_lex_lesseq_bool.mzn
include "quadrille.mzn";
predicate fzn_lex_lesseq_bool(array[int] of var bool: x, array[int] of var bool: y) =
  quadrille_lex_lesseq(x, y);
