<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>{{ base_url }}/feed.atom{{ search.fields | query }}</id>
  <title type="text">{{ site.name }}: {{ search.q | one_line(60) or "verdicts" }}</title>
  <updated>{{ updated.isoformat() }}</updated>
  <author><name>{{ site.name }}</name></author>
  <link rel="self" href="{{ base_url }}/feed.atom{{ search.fields | query }}"/>
  <link rel="alternate" type="text/html" href="{{ base_url }}/{{ search.fields | query }}"/>
  {% for entry in entries %}
  <entry>
    {# A new round has a new id, so that a correction reaches those who read the first. #}
    <id>{{ base_url }}/verdicts/{{ entry.query_hash }}?round={{ entry.round }}</id>
    <title type="text">{{ entry.answer }}: {{ entry.claim }}</title>
    <updated>{{ entry.settled_at.isoformat() }}</updated>
    <link rel="alternate" type="text/html" href="{{ base_url }}/verdicts/{{ entry.query_hash }}"/>
    <category term="{{ entry.answer }}"/>
    <summary type="text">{{ entry.answer }}{% if entry.answer != 'UNVERIFIABLE' %}, with {{ entry.confidence }}% confidence{% endif %}, in round {{ entry.round }}.{% if entry.quote %} “{{ entry.quote }}”{% endif %}{% if entry.origin %} ({{ entry.origin }}){% endif %}</summary>
  </entry>
  {% endfor %}
</feed>
