/** Logistic regression over hashed n-grams, with its weights on disk, after Qin and Rusu, "Dot-Product Join: Scalable In-Database Linear Algebra for Big Model Analytics". */
@NullMarked
package dev.tweetstorm.models.ngram;

import org.jspecify.annotations.NullMarked;
