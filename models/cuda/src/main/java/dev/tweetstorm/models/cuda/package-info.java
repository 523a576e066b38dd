/** The LSTM as one fused CUDA kernel, run through the driver API so that a machine needs the NVIDIA driver and no toolkit. */
@NullMarked
package dev.tweetstorm.models.cuda;

import org.jspecify.annotations.NullMarked;
