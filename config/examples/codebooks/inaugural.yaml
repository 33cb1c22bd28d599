# What a paragraph of an inaugural address is mainly about.
Constitution and government:
  description: The Constitution, the Union and the states, Congress, the law, parties and public office
  keywords: [constitution*, congress, states, union, executive, legislat*, civil service]
Economy:
  description: Taxes, tariffs, debt, money, business, jobs and poverty
  keywords: [tax*, tariff*, revenue*, debt*, currency, business*, econom*, jobs, poverty]
War and the world:
  description: War and peace, the armed forces, and relations with other nations
  keywords: [war, wars, peace, foreign, nations, army, navy, treaty, allies]
Race and slavery:
  description: Slavery, race, Native Americans and civil rights
  keywords: [slave*, negro*, race, races, indian*, emancipat*]
The oath and thanks:
  description: The speaker's own oath, duties and doubts, thanks to the voters, and prayers
  keywords: [oath, gratitude, grateful, almighty, pray*, my countrymen]
