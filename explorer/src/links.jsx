export const address = (place) => `#${new URLSearchParams(place)}`;

export const TopicLink = ({ topic }) => (
  <a href={address({ topic: topic.number })}>
    <bdi>{topic.name}</bdi>
  </a>
);

/** `word` may be several forms of one, as in `tax/taxes`. */
export const WordLink = ({ word }) => (
  <>
    <a class="word" dir="auto" href={address({ word: word.split("/")[0] })}>
      {word}
    </a>{" "}
  </>
);
