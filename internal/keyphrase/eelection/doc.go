// Package eelection is the system of "EELECTION at SemEval-2017 Task 10: Ensemble of nEural Learners for kEyphrase
// ClassificaTION" (Eger, Do Dinh, Kuznetsov, Kiaeeha and Gurevych, 2017). It types keyphrases whose spans are given.
//
// An [Example] is a phrase with its left and right context. A [Member] is one classifier of them, with settings drawn
// at random: a char-CNN, a stacked learner or an attention Bi-LSTM. [Vote] joins the members' opinions.
// docs/papers/paper-map.md lists the choices that the paper leaves open.
package eelection
