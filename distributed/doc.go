// Package distributed runs Salient on Apache Beam, for corpora that are too large for one machine.
//
// [Job] is the whole pipeline of the salient-beam command, which goes on from its whole shards after a failure.
// The package's transforms pass collections of [Record] and can be put into any batch pipeline:
//
//	records, unreadable := distributed.Read(s, "gs://corpus/*.parquet", distributed.ReadOptions{})
//	results, failed := distributed.Extract(s, records, salient.Small, salient.KeyphraseOptions{})
//	distributed.Write(s, "gs://out/results", results, distributed.WriteOptions{Job: text.Keyphrases})
//	distributed.WriteBad(s, "gs://out/bad", beam.Flatten(s, unreadable, failed))
//	distributed.Digest(s, "gs://out/digest", results, distributed.DigestOptions{})
//
// They read, mark, write and count with the code of the salient command, and give the same bytes. As always in
// Beam, the program imports the file systems and the runner that it uses. Options that are wrong panic while the
// pipeline is built, as Beam's own do; each kind has a Validate method to check them first.
//
// The transforms work in the global window, since they hold records until a bundle ends.
package distributed
