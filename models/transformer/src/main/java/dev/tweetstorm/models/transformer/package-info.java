/** Hugging Face text classifiers, run by ONNX Runtime with their own tokenizers. */
@NullMarked
package dev.tweetstorm.models.transformer;

import org.jspecify.annotations.NullMarked;
