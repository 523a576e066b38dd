package dev.tweetstorm.spouts.intake;

/** An open source. It runs by handing chunks to the intake, and finishes by saving its position. */
public interface SourceReader extends IntakeJob {
    /** Any thread may call it. */
    default Lag lag() {
        return Lag.NONE;
    }
}
