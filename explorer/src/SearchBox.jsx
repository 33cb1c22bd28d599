export const SearchBox = ({ name, onType }) => (
  <input
    type="search"
    aria-label={name}
    placeholder={name}
    onInput={(event) => onType(event.target.value)}
  />
);
