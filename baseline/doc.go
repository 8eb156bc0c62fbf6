// Package baseline has the classical taggers that papers compare against:
// multinomial naive Bayes, logistic regression, a linear SVM and their majority
// vote. Each tags every word alone, from the sparse encoder's features.
//
// They are architectures for persner.Train, and their models load without this package.
package baseline
